// The keys, and the way from here to an engine.
import type { ReactNode } from "react";
import { Dialog } from "../page/controls.js";
import { PAGE_KEYS } from "../page/keys.js";
import { openSheet } from "../page/layout.js";
import { KEYS } from "../stage/api.js";
import { tools } from "../tools/index.js";

function Keys({ title, rows }: { title: string; rows: readonly (readonly [string, string])[] }): ReactNode {
  return <section><h3>{title}</h3><dl>{rows.map(([keys, effect]) => <div key={keys}><dt>{keys}</dt><dd>{effect}</dd></div>)}</dl></section>;
}

export function Help(): ReactNode {
  return (
    <Dialog title="Help" className="help" onClose={() => openSheet(null)}>
      <p>
        A world is a short recipe. Shape all of it with the <b>sliders</b>, the <b>graph</b> or the <b>YAML</b>, which always agree, and draw on one place with the tools on the left.
        <b> Export</b> takes an area to your engine, and <b>Save</b> writes files that the <code>farfell</code> command reads.
      </p>
      <div className="columns">
        <Keys title="Moving" rows={KEYS} />
        <Keys title="The page" rows={PAGE_KEYS} />
        <Keys title="Tools" rows={tools.flatMap(({ key, label }) => (key ? [[key.toUpperCase(), label] as const] : []))} />
      </div>
      <p className="hint">Everything runs in this browser, and nothing is sent anywhere. <a href="licences.txt" target="_blank">Licences</a></p>
    </Dialog>
  );
}
