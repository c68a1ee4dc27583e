// Changes the shape of the graph in a recipe's text. The library's own rewriting keeps only what the ground depends on, but
// a node that is unplugged must stay, with its comments. So here its text moves under `nodes`.
import { type Alias, type Document, type Node, Pair, Scalar, YAMLMap, isAlias, isMap, isNode, isScalar, isSeq, parseDocument, visit } from "yaml";
import { type Change, type Model, type NodeKey, PATH_SEPARATOR, ROOT, type Values, featureKey, feedsOf, freeName, nameKey, nodeAt } from "./model.js";
import { respace } from "./respace.js";

// With this schema every value is text, and so is written back as it was typed.
const parse = (text: string): Document => parseDocument(text, { schema: "failsafe", customTags: ["null"] });
const textOf = (value: unknown): string => String(isScalar(value) ? value.value : value);
const pairOf = (map: YAMLMap, key: string): Pair | undefined => map.items.find((pair) => textOf(pair.key) === key);

class Wiring {
  /** The keys of the nodes that were given a name. */
  readonly renamed: Record<NodeKey, NodeKey> = {};
  readonly #doc: Document;
  readonly #before: string;
  readonly #maps = new Map<NodeKey, YAMLMap>();
  readonly #names = new Map<NodeKey, string>();
  readonly #targets = new Map<unknown, unknown>();

  constructor(readonly model: Model) {
    this.#doc = parse(model.text);
    if (this.#doc.errors[0]) throw new Error(`the graph cannot be changed in this text: ${this.#doc.errors[0].message.split("\n")[0]}`);
    this.#before = this.#print(this.#doc);
    visit(this.#doc, { Alias: (_, alias) => void this.#targets.set(alias, alias.resolve(this.#doc)) });
    for (const { key, name, type } of model.nodes.values()) if (name && type.role === "node") this.#names.set(key, name);
    const named = this.#doc.get("nodes", true);
    const features = this.#doc.get("features", true);
    if (isMap(named)) for (const pair of named.items) this.#locate(nameKey(textOf(pair.key)), pair.value);
    this.#locate(ROOT, this.#doc.contents);
    if (isSeq(features)) features.items.forEach((item, index) => this.#locate(featureKey(index), item));
  }

  #print(doc: Document): string {
    const { text } = this.model;
    const indent = /^\w+:[ \t]*(?:#.*)?\n(?:\s*#.*\n)*( +)\w/m.exec(text)?.[1]?.length ?? 2;
    return doc.toString({ indent, indentSeq: !/^- /m.test(text), lineWidth: 0, flowCollectionPadding: false, nullStr: "" });
  }

  #locate(key: NodeKey, value: unknown): void {
    const map = this.#targets.get(value) ?? value;
    if (!isMap(map) || this.#maps.has(key)) return;
    this.#maps.set(key, map);
    for (const [input, source] of Object.entries(this.model.nodes.get(key)?.sources ?? {})) this.#locate(source, pairOf(map, input)?.value);
  }

  /** The mapping under a key, which is made if it is absent or blank. */
  #below(map: YAMLMap, key: string): YAMLMap {
    const had = pairOf(map, key)?.value;
    if (isMap(had)) return Object.assign(had, { flow: had.flow && had.items.length > 0 });
    const made = new YAMLMap();
    this.#put(map, key, made);
    return made;
  }

  #mapOf(key: NodeKey): YAMLMap {
    const { type } = nodeAt(this.model, key);
    const map = this.#maps.get(key) ?? (type.role === "section" ? this.#below(this.#mapOf(key.slice(0, key.lastIndexOf("/"))), type.name) : undefined);
    if (!map) throw new Error('that node comes from "<<", so change it in the YAML');
    return map;
  }

  #put(map: YAMLMap, key: string, value: Values[string] | string[] | YAMLMap): void {
    const pair = pairOf(map, key);
    if (value === null) return void (map.items = map.items.filter((each) => each !== pair));
    const spelt = (part: unknown): unknown => (Array.isArray(part) ? part.map(spelt) : String(part));
    const made = isMap(value) ? value : this.#doc.createNode(spelt(value), { flow: true });
    if (isNode(pair?.value) && !isMap(pair.value)) made.comment = pair.value.comment;
    if (pair) pair.value = made;
    else map.items.push(new Pair(new Scalar(key), made));
  }

  #giveName(key: NodeKey): string {
    const name = freeName(nodeAt(this.model, key).type.name, (each) => [...this.#names.values()].includes(each));
    this.#names.set(key, name);
    this.renamed[key] = nameKey(name);
    return name;
  }

  #nameOf(key: NodeKey): string {
    const had = this.#names.get(key);
    if (had) return had;
    const name = this.#giveName(key);
    const { items } = this.#mapOf(key);
    items.splice(items.findIndex((pair) => textOf(pair.key) === "type") + 1, 0, new Pair(new Scalar("name"), new Scalar(name)));
    return name;
  }

  /** If a node is written out at this input, moves it under `nodes`. */
  #lift(key: NodeKey, input: string): void {
    const pair = pairOf(this.#mapOf(key), input);
    const source = nodeAt(this.model, key).sources[input];
    const map = pair?.value;
    if (!pair || !source || !isMap(map)) return;
    const name = this.#names.get(source) ?? this.#giveName(source);
    if (!(pairOf(map, "name")?.value as Scalar | undefined)?.comment) this.#put(map, "name", null);
    pair.value = new Scalar(name);
    this.#put(this.#below(this.#mapOf(ROOT), "nodes"), name, map);
    visit(this.#doc, { Pair: (_, each) => void (this.#targets.get(each.value) === map && textOf(each.key) !== "<<" && (each.value = Object.assign(new Scalar(name), { comment: (each.value as Scalar).comment }))) });
  }

  #connect(key: NodeKey, input: string, source: NodeKey | null): void {
    this.#lift(key, input);
    const isRequired = nodeAt(this.model, key).type.params.some((param) => param.name === input && param.required);
    const map = this.#mapOf(key);
    const pair = source || isRequired ? undefined : pairOf(map, input);
    // The key goes, and its comments stay with the node.
    const notes = [pair?.key, pair?.value].flatMap((part) => (isNode(part) ? [part.commentBefore ?? [], part.comment ?? []].flat() : []));
    if (notes.length) map.comment = [map.comment ?? [], notes].flat().join("\n");
    this.#put(map, input, source ? this.#nameOf(source) : isRequired ? 0 : null);
  }

  #remove(key: NodeKey): void {
    const feeds = feedsOf(nodeAt(this.model, key));
    for (const [input] of feeds) this.#lift(key, input);
    for (const node of this.model.nodes.values()) {
      for (const [input, source] of feedsOf(node)) if (source === key) this.#connect(node.key, input, feeds[0]?.[1] ?? null);
    }
    const named = this.#below(this.#mapOf(ROOT), "nodes");
    this.#put(named, this.#nameOf(key), null);
    if (named.items.length === 0) this.#put(this.#mapOf(ROOT), "nodes", null);
  }

  #set(map: YAMLMap, values: Values): void {
    for (const [name, value] of Object.entries(values)) this.#put(map, name, typeof value === "string" && value.includes(PATH_SEPARATOR) ? value.split(PATH_SEPARATOR) : value);
  }

  apply(change: Change): void {
    if (change.op === "connect") this.#connect(change.node, change.input, change.source);
    else if (change.op === "remove") this.#remove(change.node);
    else if (change.op === "set") this.#set(this.#mapOf(change.node), change.values);
    else if (change.op === "add-node") {
      if (this.model.nodes.has(nameKey(change.name))) throw new Error(`two nodes are named "${change.name}"`);
      this.#set(this.#below(this.#below(this.#mapOf(ROOT), "nodes"), change.name), { type: change.type, ...change.values });
    }
  }

  /** An alias whose anchor has moved below it, or has gone, changes places with the anchored value. */
  #mendAliases(): void {
    const seen = new Set<unknown>();
    const moved = new Map<unknown, Alias>();
    const mend = <T>(part: T): T | Node => {
      const target = this.#targets.get(part);
      if (moved.has(part)) return moved.get(part) as Alias;
      const own = isAlias(part) && isNode(target) && !seen.has(target) ? (moved.set(target, part), target) : part;
      seen.add(own);
      if (isSeq(own)) own.items = own.items.map(mend);
      if (isMap(own)) for (const pair of own.items) pair.value = mend(pair.value);
      return own;
    };
    mend(this.#doc.contents);
  }

  get text(): string {
    this.#mendAliases();
    const after = this.#print(this.#doc);
    const spaced = respace(this.model.text, this.#before, after);
    const again = parse(spaced);
    return again.errors.length === 0 && this.#print(again) === this.#print(parse(after)) ? spaced : after;
  }
}

export function rewire(model: Model, change: Change): { text: string; renamed: Record<NodeKey, NodeKey> } {
  const wiring = new Wiring(model);
  wiring.apply(change);
  return { text: wiring.text, renamed: wiring.renamed };
}
