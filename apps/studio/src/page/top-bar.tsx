import { CircleHelp, Download, FolderOpen, LayoutGrid, Link, PackageOpen, Redo2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { commit, redo, undo, useDocument } from "../document/store.js";
import { pickFiles, save, toggleTool } from "./actions.js";
import { IconButton, TextField } from "./controls.js";
import { openSheet } from "./layout.js";

export function TopBar(): ReactNode {
  const name = useDocument(({ doc }) => doc.name);
  const done = useDocument(({ past }) => past.at(-1)?.label);
  const undone = useDocument(({ future }) => future.at(-1)?.label);
  return (
    <header className="top-bar">
      <h1><img src="icon.svg" alt="" width={26} height={26} /><span>Farfell <i>Studio</i></span></h1>
      <button type="button" className="button quiet" title="Presets, and your own worlds" onClick={() => openSheet("gallery")}><LayoutGrid size={16} />Worlds</button>
      <TextField className="name" aria-label="The world’s name" maxLength={200} value={name} onChange={(text) => text.trim() && commit("rename the world", { name: text.trim() })} />
      <IconButton icon={Undo2} label={done ? `Undo: ${done}` : "Undo"} disabled={!done} onClick={undo} />
      <IconButton icon={Redo2} label={undone ? `Redo: ${undone}` : "Redo"} disabled={!undone} onClick={redo} />
      <span className="gap" />
      <button type="button" className="button quiet roomy" title="A recipe, a saved zip or a heightmap (Ctrl+O)" onClick={() => pickFiles()}><FolderOpen size={16} /><span>Open</span></button>
      <button type="button" className="button quiet" title="As files that the farfell command reads (Ctrl+S)" onClick={save}><Download size={16} /><span>Save</span></button>
      <button type="button" className="button quiet" title="A link to this view" onClick={() => openSheet("share")}><Link size={16} /><span>Share</span></button>
      <button type="button" className="button primary roomy" title="A heightmap, a mesh, or files for an engine" onClick={() => toggleTool("export")}><PackageOpen size={16} /><span>Export</span></button>
      <IconButton icon={CircleHelp} label="Help" onClick={() => openSheet("help")} />
    </header>
  );
}
