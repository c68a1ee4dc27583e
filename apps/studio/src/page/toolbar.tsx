// The tools' buttons, and the card, hint and overlay of the one in hand.
import { Hand, X } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { tools } from "../tools/index.js";
import { toggleTool } from "./actions.js";
import { Guard, IconButton } from "./controls.js";
import { chooseTool, useChoice } from "./tool.js";
import { stage } from "./world.js";

export function Toolbar(): ReactNode {
  const chosen = useChoice((choice) => choice.tool);
  const tool = tools.find(({ id }) => id === chosen);
  return (
    <>
      {tool?.Overlay && <div className="overlay"><Guard key={tool.id}><tool.Overlay stage={stage} /></Guard></div>}
      <div className="tool-side">
        <div className="toolbar" role="group" aria-label="Tools">
          <button type="button" aria-pressed={!tool} title="Look around (Esc)" onClick={() => chooseTool(null)}><Hand size={18} />Look</button>
          {tools.map(({ id, label, hint, key, group, icon: Icon }, index) => (
            <Fragment key={id}>
              {index > 0 && group !== tools[index - 1]?.group && <hr />}
              <button type="button" aria-pressed={id === chosen} title={key ? `${hint} (${key.toUpperCase()})` : hint} onClick={() => toggleTool(id)}><Icon size={18} />{label}</button>
            </Fragment>
          ))}
        </div>
        {tool && (
          <section className="tool-card" aria-label={`${tool.label} tool`}>
            <header><h2>{tool.label}</h2><IconButton icon={X} label="Put the tool down" onClick={() => chooseTool(null)} /></header>
            <p className="hint">{tool.hint}</p>
            {tool.Panel && <Guard key={tool.id}><tool.Panel stage={stage} /></Guard>}
          </section>
        )}
      </div>
    </>
  );
}
