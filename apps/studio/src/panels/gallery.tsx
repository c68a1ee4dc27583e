// Where a world is chosen: the user's own, and the presets.
import { FolderOpen, Mountain, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { openPreset, openStored } from "../document/open.js";
import { type Stored, type View, listWorlds, recordOf, removeWorld, untouched } from "../document/storage.js";
import { currentDoc } from "../document/store.js";
import { openFiles, pickFiles } from "../page/actions.js";
import { Dialog, IconButton, titled } from "../page/controls.js";
import { openSheet } from "../page/layout.js";
import { report } from "../page/messages.js";
import type { Preset } from "../recipe/model.js";
import { useRecipe } from "../recipe/store.js";

const close = (): void => openSheet(null);
const blank = <span className="picture"><Mountain size={40} /></span>;

function PresetCard({ preset, isFirst }: { preset: Preset; isFirst: boolean }): ReactNode {
  const choose = (): void => {
    if (!untouched.has(currentDoc()) || currentDoc().recipe !== preset.text) openPreset(preset);
    close();
  };
  return (
    <li>
      <button type="button" data-first={isFirst || undefined} onClick={choose}>
        {PICTURED_PRESETS.includes(preset.name) ? <img className="picture" src={`presets/${preset.name}.webp`} alt="" loading="lazy" /> : blank}
        <b>{titled(preset.name)}</b><span>{preset.summary}</span>
      </button>
    </li>
  );
}

function WorldCard({ world }: { world: Stored & View }): ReactNode {
  const [restore, setRestore] = useState<(() => Promise<void>) | null>(null);
  const url = useMemo(() => world.picture && URL.createObjectURL(world.picture), [world.picture]);
  useEffect(() => () => void (url && URL.revokeObjectURL(url)), [url]);
  const isInHand = world.id === recordOf(currentDoc().id);
  if (restore) {
    return <li className="removed"><span>“{world.name}” is deleted.</span><button type="button" className="button" autoFocus onClick={() => void restore().then(() => setRestore(null), report)}>Bring it back</button></li>;
  }
  return (
    <li>
      <button type="button" onClick={() => void openStored(world.id).then(close, report)}>
        {url ? <img className="picture" src={url} alt="" /> : blank}
        <b>{world.name}</b><span>{isInHand ? "Open now" : new Date(world.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}</span>
      </button>
      {!isInHand && <IconButton icon={Trash2} label={`Delete ${world.name}`} onClick={() => void removeWorld(world.id).then((back) => setRestore(() => back), report)} />}
    </li>
  );
}

export function Gallery(): ReactNode {
  const presets = useRecipe((recipe) => recipe.tables?.presets) ?? [];
  const [worlds, setWorlds] = useState<(Stored & View)[]>();
  useEffect(() => void listWorlds().then(setWorlds, () => setWorlds([])), []);
  if (!worlds) return null;
  return (
    <Dialog title="Choose a world" className="gallery" onClose={close}>
      <div className="row lead">
        <p>Each one is endless, and yours to change. Your work is kept in this browser as you go.</p>
        <button type="button" className="button" onClick={() => pickFiles((picked) => (close(), openFiles(picked)))}><FolderOpen size={16} />Open a recipe or heightmap</button>
      </div>
      {worlds.length > 0 && <><h3>Your worlds</h3><ul aria-label="Your worlds">{worlds.map((world) => <WorldCard key={world.id} world={world} />)}</ul><h3>Start anew</h3></>}
      <ul aria-label="Presets">{presets.map((preset, index) => <PresetCard key={preset.name} preset={preset} isFirst={index === 0 && worlds.length === 0} />)}</ul>
    </Dialog>
  );
}
