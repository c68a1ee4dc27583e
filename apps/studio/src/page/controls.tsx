// The controls that every panel is made of.
import { X } from "lucide-react";
import { type ButtonHTMLAttributes, type CSSProperties, Component, type ComponentType, type ReactNode, Suspense, useEffect, useId, useRef, useState } from "react";
import { say } from "./messages.js";

type Icon = ComponentType<{ size?: number }>;

/** "sea_level" becomes "Sea level". */
export const titled = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export function IconButton({ icon: Icon, label, ...rest }: { icon: Icon; label: string } & ButtonHTMLAttributes<HTMLButtonElement>): ReactNode {
  return <button type="button" className="icon-button" aria-label={label} title={label} {...rest}><Icon size={16} /></button>;
}

/** Text that counts once the user presses Enter or leaves it. Esc puts the old text back. */
export function TextField({ value, onChange, ...rest }: { value: string; onChange: (text: string) => unknown; id?: string; className?: string; placeholder?: string; "aria-label"?: string; inputMode?: "numeric"; maxLength?: number }): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  const finish = (): void => {
    if (draft !== null && draft !== value) onChange(draft);
    setDraft(null);
  };
  return (
    <input type="text" spellCheck={false} autoComplete="off" {...rest} data-drafting={draft === null ? undefined : ""} value={draft ?? value} onChange={(event) => setDraft(event.target.value)} onBlur={finish}
      onKeyDown={(event) => {
        if (event.key === "Enter") finish();
        if (event.key === "Escape" && draft !== null) setDraft(null);
      }} />
  );
}

/** NaN, after a message, if it is no number. */
export function parseNumber(text: string): number {
  const plain = text.trim().replace(/[−–]/g, "-");
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) && Number.isFinite(Number(plain))) return Number(plain);
  say(`“${text}” is not a number.${text.includes(",") ? " Write decimals with a point, and no commas." : ""}`, "error");
  return NaN;
}

export interface SliderProps {
  label: string;
  value: number;
  min: number;
  max: number;
  step?: number;
  unit?: string;
  help?: string;
  /** Equal moves multiply the value equally. It is the default where the ends are a hundred times apart. */
  isLog?: boolean;
  /** It has no value yet, and `value` is only where the knob rests. */
  isBlank?: boolean;
  /** A typed number may lie beyond the ends. */
  isOpen?: boolean;
  /** Shown in place of the number, which then cannot be typed. */
  text?: string;
  children?: ReactNode;
  /** `gesture` is the same for all the moves of one drag. If it gives a promise, the knob is held until that ends. */
  onChange: (value: number, gesture: object) => unknown;
  onRelease?: () => void;
}

const NOTCHES = 100;

export function Slider({ label, value, min, max, step, unit, help, isLog = min > 0 && max / min >= 100, isBlank, isOpen, text, children, onChange, onRelease }: SliderProps): ReactNode {
  const id = useId();
  const gesture = useRef({});
  const [held, setHeld] = useState<{ value: number } | null>(null);
  const shown = held?.value ?? value;
  const grain = step ?? 10 ** Math.floor(Math.log10((max - min) / NOTCHES));
  const notch = isLog ? (NOTCHES * Math.log(Math.max(shown, min) / min)) / Math.log(max / min) : shown;
  const share = isLog ? notch / NOTCHES : (shown - min) / (max - min);
  const change = (next: number): void => {
    const own = { value: next };
    setHeld(own);
    void Promise.resolve(onChange(next, gesture.current)).finally(() => setHeld((now) => (now === own ? null : now)));
  };
  const slide = (to: number): void => {
    const exact = isLog ? min * (max / min) ** (to / NOTCHES) : to;
    const rounded = Number((step ? Math.round(exact / step) * step : exact).toPrecision(isLog ? 3 : 12));
    change(Math.min(max, Math.max(min, rounded)));
  };
  const release = (): void => {
    gesture.current = {};
    onRelease?.();
  };
  const type = (typed: string): void => {
    const number = parseNumber(typed);
    release();
    if (!Number.isNaN(number)) change(isOpen ? number : Math.min(max, Math.max(min, number)));
    release();
  };
  // The document has caught up, or has gone another way, as by Undo.
  useEffect(() => setHeld((now) => (now?.value === value || document.activeElement?.id !== id ? null : now)), [value, id]);
  return (
    <div className={isBlank && !held ? "field blank" : "field"} data-help={help}>
      <label htmlFor={id} title={help}>{label}</label>
      <input id={id} type="range" min={isLog ? 0 : min} max={isLog ? NOTCHES : max} step={isLog ? 1 : grain} value={notch} aria-valuetext={text ?? `${shown} ${unit ?? ""}`} aria-description={help}
        style={{ "--share": Math.min(1, Math.max(0, share)) } as CSSProperties} onChange={(event) => slide(event.target.valueAsNumber)} onPointerUp={release} onBlur={release} />
      <span className="number">
        {text ? <output htmlFor={id}>{text}</output> : <TextField aria-label={`${label}, as a number`} value={isBlank && !held ? "" : String(Math.abs(shown) >= 1e8 ? shown.toExponential() : shown)} placeholder="auto" onChange={type} />}
        {unit && <span className="unit">{unit === "degrees" ? "°" : unit}</span>}
      </span>
      {children}
    </div>
  );
}

export function Segments<T extends string>({ label, value, options, onChange }: { label: string; value: T | undefined; options: readonly { value: T; label: string; icon?: Icon; help?: string }[]; onChange: (value: T) => void }): ReactNode {
  return (
    <div className="segments" role="group" aria-label={label}>
      {options.map(({ icon: Icon, ...each }) => (
        <button key={each.value} type="button" aria-pressed={each.value === value} title={each.help} onClick={() => onChange(each.value)}>
          {Icon && <Icon size={16} />}<span>{each.label}</span>
        </button>
      ))}
    </div>
  );
}

export function Dialog({ title, className, onClose, children }: { title: string; className?: string; onClose: () => void; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-first]")?.focus();
    return () => void (opener instanceof HTMLElement && opener.focus());
  }, []);
  return (
    <dialog ref={dialog} className={className} aria-labelledby={id} onClose={onClose} onPointerDown={(event) => event.target === dialog.current && dialog.current.close()}>
      <header><h2 id={id}>{title}</h2><IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} /></header>
      <div className="body">{children}</div>
    </dialog>
  );
}

/** Holds a part that is loaded when it is first shown, or that may fail, so that the rest of the page goes on. */
export class Guard extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError = (): { hasFailed: boolean } => ({ hasFailed: true });

  override render(): ReactNode {
    if (this.state.hasFailed) return <p className="notice" role="alert">This part could not be shown. Reload the page to try again: your work is kept.</p>;
    return <Suspense fallback={<p className="hint loading">Loading…</p>}>{this.props.children}</Suspense>;
  }
}
