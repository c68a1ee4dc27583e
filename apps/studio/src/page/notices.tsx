// Progress, messages, and what keeps the picture from following the document.
import { CircleAlert, Info, X } from "lucide-react";
import type { ReactNode } from "react";
import { undo, useDocument } from "../document/store.js";
import { useRecipe } from "../recipe/store.js";
import { IconButton } from "./controls.js";
import { chooseTab, useLayout } from "./layout.js";
import { describe, dismiss, useMessages } from "./messages.js";
import { remake, stage, useWorld } from "./world.js";

function Work({ label, share, cancel }: { label: string; share: number | null; cancel?: () => void }): ReactNode {
  return (
    <div className={cancel ? "work" : "work slight"}>
      <span>{label}</span>
      <progress aria-label={label} value={share ?? undefined} />
      {cancel && <button type="button" className="button quiet" onClick={cancel}>Cancel</button>}
    </div>
  );
}

function Notice({ isError, children }: { isError: boolean; children: ReactNode }): ReactNode {
  return <div className={isError ? "notice wrong" : "notice"} role={isError ? "alert" : "status"}>{isError ? <CircleAlert size={18} /> : <Info size={18} />}{children}</div>;
}

function WorldNotice(): ReactNode {
  const fault = useRecipe((recipe) => recipe.fault);
  const isStopped = useWorld((world) => world.isStopped);
  const hasPicture = useWorld((world) => world.shown !== null);
  const isInText = useLayout((layout) => layout.tab === "yaml");
  const canUndo = useDocument(({ past }) => past.length > 0);
  if (isStopped) return <Notice isError={false}><p>You cancelled this world{hasPicture && ", so the picture shows the one before"}.</p><button type="button" className="button" onClick={() => void remake()}>Make it</button></Notice>;
  return fault && !isInText && (
    <Notice isError>
      <p>{describe(fault.line ? `line ${fault.line}: ${fault.message}` : fault.message)}{hasPicture && " The picture shows the last good world."}</p>
      <button type="button" className="button" onClick={() => chooseTab("yaml")}>Show the YAML</button>
      {canUndo && <button type="button" className="button" onClick={undo}>Undo</button>}
    </Notice>
  );
}

export function Notices(): ReactNode {
  const { messages, tasks } = useMessages();
  const progress = useWorld((world) => world.progress);
  const problem = useWorld((world) => world.problem);
  return (
    <div className="notices">
      {progress && <Work {...progress} cancel={progress.cancellable ? () => stage.cancel() : undefined} />}
      {tasks.map((task) => <Work key={task.id} {...task} />)}
      {problem && <Notice isError><p>{describe(problem.message)}</p></Notice>}
      <WorldNotice />
      {messages.map(({ id, kind, text, action }) => (
        <Notice key={id} isError={kind === "error"}>
          <p>{text}</p>
          {action && <button type="button" className="button" onClick={() => (dismiss(id), action.run())}>{action.label}</button>}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </Notice>
      ))}
    </div>
  );
}
