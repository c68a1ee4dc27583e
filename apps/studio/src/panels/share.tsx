// A link to the world and the view of it.
import { Check, Copy, Download } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { packLink } from "../document/link.js";
import { currentDoc } from "../document/store.js";
import { save } from "../page/actions.js";
import { Dialog } from "../page/controls.js";
import { openSheet } from "../page/layout.js";
import { report } from "../page/messages.js";
import { cameras, stage } from "../page/world.js";
import { editsDone } from "../recipe/store.js";

/** Many chat and mail programs cut longer links. */
const SAFE_LENGTH = 4000;

export function Share(): ReactNode {
  const [link, setLink] = useState<string | null>();
  const [copied, setCopied] = useState<boolean>();
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    editsDone().then(() => packLink({ doc: currentDoc(), camera: cameras.get(currentDoc().id), look: stage.look })).then((hash) => setLink(hash && location.origin + location.pathname + hash), report);
  }, []);
  const copy = async (): Promise<void> => {
    field.current?.select();
    // A page from a plain http host has no clipboard.
    setCopied(await Promise.resolve().then(() => navigator.clipboard.writeText(link ?? "")).then(() => true, () => false));
  };
  return (
    <Dialog title="Share this view" className="share" onClose={() => openSheet(null)}>
      {link === null ? <p>This world’s files or brush strokes are too large for a link. Save it, and send the file.</p> : (
        <>
          <p>The link itself holds the world, the camera and the weather. Nothing is uploaded, and later changes do not alter it.</p>
          <div className="row">
            <input ref={field} type="text" readOnly aria-label="Link" value={link ?? ""} onFocus={(event) => event.target.select()} />
            <button type="button" className="button primary" data-first onClick={() => void copy()}>{copied ? <Check size={16} /> : <Copy size={16} />}{copied ? "Copied" : "Copy"}</button>
          </div>
          {copied === false && <p className="hint" role="status">The link is selected. Press Ctrl+C to copy it.</p>}
          {link && link.length > SAFE_LENGTH && <p className="hint">It has {link.length.toLocaleString("en")} characters, and some chat programs would cut it short. A file is safer.</p>}
        </>
      )}
      {(link === null || (link && link.length > SAFE_LENGTH)) && <button type="button" className="button" onClick={save}><Download size={16} />Save as a file</button>}
    </Dialog>
  );
}
