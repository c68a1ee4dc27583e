// A recipe as the editor sees it, and the changes that can be made to one. All of it comes from the C tables.

/** As `ffl_param_kind`. */
export const KINDS = ["number", "integer", "choice", "text", "list", "input", "section"] as const;

/** As `ffl_param_info`. */
export interface Param {
  readonly name: string;
  readonly unit: string;
  readonly help: string;
  readonly kind: (typeof KINDS)[number];
  readonly choices: readonly string[];
  readonly initial: number;
  readonly low: number;
  readonly high: number;
  readonly columns: number;
  readonly maxRows: number;
  readonly required: boolean;
  readonly optional: boolean;
}

export interface NodeType {
  readonly name: string;
  readonly help: string;
  /** A node gives a value at each place. The root is a section. */
  readonly role: "node" | "section" | "feature";
  readonly params: readonly Param[];
}

export interface Preset {
  readonly name: string;
  readonly summary: string;
  readonly text: string;
}

export interface Tables {
  readonly types: readonly NodeType[];
  readonly presets: readonly Preset[];
  readonly layers: readonly string[];
}

/** Stays the same when other parts of the text change: "world", "features/2", "@land" for a named node, and for any other
 * the key of what it feeds and that input, as in "world/height/source". */
export type NodeKey = string;
export const ROOT: NodeKey = "world";
export const featureKey = (index: number): NodeKey => `features/${index}`;
export const nameKey = (name: string): NodeKey => `@${encodeURIComponent(name)}`;

/** A list is flat, row after row. */
export type Value = number | string | readonly number[];

export interface RecipeNode {
  readonly key: NodeKey;
  /** Its number in C, for this text. A section that the text leaves out has -1. */
  readonly id: number;
  readonly type: NodeType;
  readonly name: string;
  /** For a person: its name, or else its type, with a number if an earlier node has that title. */
  readonly title: string;
  /** Those that the text sets. */
  readonly values: Readonly<Record<string, Value>>;
  /** What feeds each input and section that is connected. */
  readonly sources: Readonly<Record<string, NodeKey>>;
  /** Whether the world depends on it. */
  readonly isUsed: boolean;
}

export interface Model {
  readonly text: string;
  /** In decimal, since it has 64 bits. */
  readonly seed: string;
  /** The root first, and each node before those that feed it, features too. */
  readonly nodes: ReadonlyMap<NodeKey, RecipeNode>;
  /** In the order of the list. */
  readonly features: readonly RecipeNode[];
}

/** Null takes a key out. Lists may be flat or rows. "name" may be set like any parameter. */
export type Values = Readonly<Record<string, Value | readonly (readonly number[])[] | null>>;

export type Change =
  | { readonly op: "seed"; readonly seed: string }
  | { readonly op: "set"; readonly node: NodeKey; readonly values: Values }
  /** At the end of the list. */
  | { readonly op: "add-feature"; readonly type: string; readonly values: Values }
  | { readonly op: "move-feature"; readonly node: NodeKey; readonly index: number }
  /** Puts an optional section in or takes it out. */
  | { readonly op: "section"; readonly node: NodeKey; readonly name: string; readonly isOn: boolean }
  /** A node that feeds nothing yet. Its key is `nameKey(name)`. */
  | { readonly op: "add-node"; readonly type: string; readonly name: string; readonly values?: Values }
  /** A node that this leaves feeding nothing stays in the recipe. Null disconnects. */
  | { readonly op: "connect"; readonly node: NodeKey; readonly input: string; readonly source: NodeKey | null }
  /** A feature, or a node, whose first source then feeds what it fed. */
  | { readonly op: "remove"; readonly node: NodeKey };

/** What is wrong with a text. Lines count from 1, and 0 is none. */
export interface Fault {
  readonly line: number;
  readonly message: string;
}

/** As FFL_PATH_SEPARATOR. */
export const PATH_SEPARATOR = "\x1f";

/** The files that a recipe's text names. */
export function pathsIn(model: Model): string[] {
  const used = [...model.nodes.values()].filter((node) => node.isUsed && node.values.file);
  return [...new Set(used.flatMap((node) => String(node.values.file).split(PATH_SEPARATOR)))];
}

export function nodeAt(model: Model, key: NodeKey): RecipeNode {
  const node = model.nodes.get(key);
  if (!node) throw new Error("that part of the recipe is no longer there");
  return node;
}

/** The node's inputs that other nodes feed. */
export function feedsOf(node: RecipeNode): [input: string, source: NodeKey][] {
  return node.type.params.flatMap(({ name, kind }) => (kind === "input" && node.sources[name] ? [[name, node.sources[name]]] : []));
}

/** A name like `word` that no node has. */
export function freeName(word: string, isTaken: (name: string) => boolean): string {
  let count = 1;
  while (isTaken(`${word}_${count}`)) count++;
  return `${word}_${count}`;
}

/** Whether `key` is `source`, or is fed by it through any number of nodes. */
export function dependsOn(model: Model, key: NodeKey, source: NodeKey): boolean {
  const reached = new Set([key]);
  for (const each of reached) for (const next of Object.values(model.nodes.get(each)?.sources ?? {})) reached.add(next);
  return reached.has(source);
}
