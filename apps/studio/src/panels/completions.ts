// Offers the keys and choices of the node that the cursor is in, from the C tables.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Text } from "@codemirror/state";
import type { NodeType } from "../recipe/model.js";
import { useRecipe } from "../recipe/store.js";

const MOST_LINES = 400;
const columnOf = (line: string): number => /^[\s-]*/.exec(line)?.[0].length ?? 0;
const isBlank = (line: string): boolean => /^\s*(#|$)/.test(line);

/** The `type` of the mapping round a position, or else the key that the mapping is under. Half-typed text does not parse, so
 * this goes by braces and indents. */
function ownerAt(doc: Text, position: number): { name: string; isInFeatures: boolean } {
  const { number, from, text } = doc.lineAt(position);
  const before = text.slice(0, position - from);
  const isInFeatures = /^features:[^\n]*(\n[\s#-][^\n]*)*$/.test(doc.sliceString(0, position).split(/\n(?=[a-z])/).at(-1) ?? "");
  const flow = /(\w+)?:?\s*\{([^{}]*)$/.exec(before);
  if (flow) return { name: /\btype:\s*(\w+)/.exec(flow[2] ?? "")?.[1] ?? flow[1] ?? "", isInFeatures };
  const column = columnOf(before);
  let name = column ? "" : "world";
  for (const step of column ? [-1, 1] : []) {
    for (let at = number + step; at >= 1 && at <= doc.lines && Math.abs(at - number) < MOST_LINES; at += step) {
      const line = doc.line(at).text;
      if (isBlank(line) || columnOf(line) > column) continue;
      const isItem = /^\s*-/.test(line);
      if (columnOf(line) < column && step < 0) name = /\w+/.exec(line)?.[0] ?? "";
      if (columnOf(line) < column || (isItem && step > 0)) break;
      const type = /^[\s-]*type:\s*(\w+)/.exec(line)?.[1];
      if (type) return { name: type, isInFeatures };
      if (isItem) break;
    }
  }
  return { name, isInFeatures };
}

export function complete(context: CompletionContext): CompletionResult | null {
  const { tables, model } = useRecipe.getState();
  const typed = context.matchBefore(/(\w+:\s+)?[\w-]*/);
  if (!tables || !typed || context.matchBefore(/#.*/)) return null;
  const [, key, word = ""] = /^(?:(\w+):\s+)?(.*)$/.exec(typed.text) ?? [];
  if (!context.explicit && !/^[a-z]/.test(word)) return null;
  const owner = ownerAt(context.state.doc, context.pos);
  const type: NodeType | undefined = tables.types.find(({ name }) => name === owner.name);
  const param = type?.params.find(({ name }) => name === key);
  let options: Completion[];
  if (key === "type") options = tables.types.filter(({ role }) => role === "node" || (role === "feature" && owner.isInFeatures)).map(({ name, help }) => ({ label: name, info: help }));
  else if (param?.kind === "input") options = [...(model?.nodes.values() ?? [])].filter((node) => node.name && node.type.role === "node").map((node) => ({ label: node.name, detail: node.type.name }));
  else if (key) options = param?.choices.map((label) => ({ label })) ?? [];
  else options = (type?.params ?? [{ name: "type", unit: "", help: "What kind of node this is" }]).map(({ name, unit, help }) => ({ label: name, apply: `${name}: `, detail: unit, info: help }));
  return { from: context.pos - word.length, options, validFor: /^[\w-]*$/ };
}
