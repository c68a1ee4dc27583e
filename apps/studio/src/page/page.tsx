// The whole page.
import { Upload } from "lucide-react";
import { type ReactNode, lazy, useEffect, useState } from "react";
import { Gallery } from "../panels/gallery.js";
import { Help } from "../panels/help.js";
import { WorldMap } from "../panels/map.js";
import { Share } from "../panels/share.js";
import { useRecipe } from "../recipe/store.js";
import { openFiles } from "./actions.js";
import { Guard } from "./controls.js";
import { openSheet, useLayout } from "./layout.js";
import { Notices } from "./notices.js";
import { SidePanel } from "./side-panel.js";
import { Toolbar } from "./toolbar.js";
import { TopBar } from "./top-bar.js";
import { Travel } from "./travel.js";
import { canvas, useWorld } from "./world.js";

const Graph = lazy(() => import("../panels/graph.js"));
const SHEETS = { gallery: Gallery, share: Share, help: Help };

const holdCanvas = (box: HTMLElement | null): void => box?.prepend(canvas);

function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const listen = (name: "dragover" | "dragleave" | "drop", hear: (event: DragEvent) => void): void => addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      hear(event);
    }, { signal: stop.signal, capture: true });
    listen("dragover", () => setOver(true));
    listen("dragleave", (event) => setOver(event.relatedTarget !== null));
    listen("drop", (event) => {
      setOver(false);
      openSheet(null);
      openFiles([...(event.dataTransfer?.files ?? [])]);
    });
    return () => stop.abort();
  }, []);
  return isOver && <div className="drop-zone"><Upload size={40} />Drop a recipe, a saved zip or a heightmap</div>;
}

/** Until a world that has been opened has a picture, the gallery's stands in for it. */
function Curtain(): ReactNode {
  const isUp = useWorld(({ shown, wanted, frame }) => frame !== null && shown !== null && shown.doc.id === wanted?.doc.id);
  const name = useWorld(({ wanted, problem }) => (problem ? "" : (wanted?.doc.name ?? "")));
  return <div className={isUp ? "curtain up" : "curtain"}>{PICTURED_PRESETS.includes(name) && <img src={`presets/${name}.webp`} alt="" />}</div>;
}

export function Page(): ReactNode {
  const { tab, sheet, map } = useLayout();
  const isStale = useRecipe((recipe) => recipe.isStale);
  const Sheet = sheet && SHEETS[sheet];
  return (
    <div className="page" data-tab={tab ?? "none"}>
      <TopBar />
      <main className="viewport" ref={holdCanvas}>
        <Curtain />
        <Toolbar />
        <Travel />
        {map !== "off" && <WorldMap size={map} />}
        <Notices />
      </main>
      {tab === "graph" && <section className="graph" aria-label="Node graph" inert={isStale}><Guard><Graph /></Guard></section>}
      <SidePanel />
      {Sheet && <Sheet />}
      <DropZone />
    </div>
  );
}
