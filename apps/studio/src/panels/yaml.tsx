// The recipe as text. It has no history of its own: Undo is the document's.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, indentLess, indentMore } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, type Extension } from "@codemirror/state";
import { EditorView, drawSelection, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type ReactNode, useEffect, useRef } from "react";
import { commit, currentDoc, useDocument } from "../document/store.js";
import { expectTyping } from "../page/world.js";
import { useRecipe } from "../recipe/store.js";
import { complete } from "./completions.js";

/** Keystrokes that are closer than this are one step of undo. */
const BURST_MS = 1000;
const fromDocument = Annotation.define<true>();

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "#8d99a6", fontStyle: "italic" },
  { tag: [tags.propertyName, tags.definition(tags.propertyName)], color: "#8fd0b5" },
  { tag: [tags.content, tags.string], color: "#f2d3a0" },
  { tag: [tags.labelName, tags.typeName], color: "#9fc1f5" },
  { tag: [tags.punctuation, tags.separator], color: "#8d99a6" },
]);

function extensions(): Extension {
  let burst = { last: -Infinity };
  return [
    lineNumbers(), lintGutter(), drawSelection(), highlightActiveLine(), bracketMatching(), yaml(), syntaxHighlighting(colours),
    autocompletion({ override: [complete], icons: false }),
    keymap.of([{ key: "Tab", run: (view) => acceptCompletion(view) || indentMore(view), shift: indentLess }, ...defaultKeymap, ...searchKeymap]),
    EditorView.darkTheme.of(true),
    EditorView.contentAttributes.of({ "aria-label": "The recipe as YAML" }),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || transactions.some((each) => each.annotation(fromDocument))) return;
      if (performance.now() - burst.last > BURST_MS) burst = { last: 0 };
      burst.last = performance.now();
      const recipe = state.doc.toString();
      expectTyping();
      commit("typing", { recipe }, { merge: burst });
    }),
  ];
}

/** Replaces only the part that differs, so that the cursor and the scroll stay. */
function follow(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  const most = Math.min(old.length, text.length);
  let start = 0;
  let end = 0;
  while (start < most && old[start] === text[start]) start++;
  while (end < most - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  const selection = view.hasFocus ? { anchor: text.length - end } : undefined;
  view.dispatch({ changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) }, selection, scrollIntoView: view.hasFocus, annotations: fromDocument.of(true) });
}

export default function Yaml(): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const fault = useRecipe((recipe) => recipe.fault);

  useEffect(() => {
    const view = (editor.current = new EditorView({ doc: currentDoc().recipe, extensions: extensions(), parent: box.current as HTMLElement }));
    const stop = useDocument.subscribe(({ doc }) => follow(view, doc.recipe));
    return () => (stop(), view.destroy());
  }, []);

  const lineOfFault = (view: EditorView) => view.state.doc.line(Math.min(fault?.line ?? 1, view.state.doc.lines));
  useEffect(() => {
    const view = editor.current as EditorView;
    const line = fault?.line ? lineOfFault(view) : null;
    view.dispatch(setDiagnostics(view.state, line && fault ? [{ from: line.from + Math.max(0, line.text.search(/\S/)), to: line.to, severity: "error", message: fault.message }] : []));
  }, [fault]);

  const goToFault = (): void => {
    const view = editor.current as EditorView;
    if (fault?.line) view.dispatch({ selection: { anchor: lineOfFault(view).to }, scrollIntoView: true });
    view.focus();
  };
  return (
    <>
      <div ref={box} className="yaml" />
      <footer className={fault ? "status wrong" : "status"} role="status">
        {fault
          ? <button type="button" onClick={goToFault}>{fault.line > 0 && <b>Line {fault.line}: </b>}{fault.message}</button>
          : "The world follows as you type. Ctrl+Space lists the keys. Esc and then Tab leaves the text."}
      </footer>
    </>
  );
}
