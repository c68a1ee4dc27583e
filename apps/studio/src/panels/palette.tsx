// The list of node types, from which one is added.
import { type ReactNode, useState } from "react";
import { Dialog, titled } from "../page/controls.js";
import { useChoice } from "../page/tool.js";
import { type Model, type NodeType, ROOT, type Values, freeName, nameKey, nodeAt } from "../recipe/model.js";
import { editRecipe, useRecipe } from "../recipe/store.js";

/** A new node reads the chosen one, or else the ground, so that its picture shows at once what it does. */
function add(model: Model, type: NodeType): void {
  const name = freeName(type.name, (each) => model.nodes.has(nameKey(each)));
  const required = type.params.filter((param) => param.required);
  const values: Values = Object.fromEntries(required.map((param) => [param.name, param.kind === "list" ? [0, 1000].slice(0, param.maxRows).map((each) => Array<number>(param.columns).fill(each)) : 0]));
  const chosen = model.nodes.get(useChoice.getState().node ?? "");
  const source = chosen?.type.role === "node" ? chosen.key : nodeAt(model, ROOT).sources.height;
  const input = required.find(({ kind }) => kind === "input")?.name;
  void editRecipe(`add ${type.name}`, [{ op: "add-node", type: type.name, name, values }, ...(input && source ? [{ op: "connect", node: nameKey(name), input, source } as const] : [])]);
}

export function Palette({ model, onClose }: { model: Model; onClose: () => void }): ReactNode {
  const types = useRecipe((recipe) => recipe.tables?.types) ?? [];
  const [search, setSearch] = useState("");
  const word = search.trim().toLowerCase();
  // A callback needs a C program behind it.
  const found = types.filter(({ role, name, help }) => role === "node" && name !== "callback" && `${name} ${help}`.toLowerCase().includes(word))
    .sort((a, b) => Number(b.name.startsWith(word)) - Number(a.name.startsWith(word)));
  const choose = (type: NodeType | undefined): void => type && (add(model, type), onClose());
  const list = (title: string, isFilter: boolean): ReactNode => {
    const own = found.filter(({ params }) => params.some(({ kind, required }) => kind === "input" && required) === isFilter);
    return own.length > 0 && (
      <>
        <h3>{title}</h3>
        <div className="types">{own.map((type) => <button key={type.name} type="button" onClick={() => choose(type)}><b>{titled(type.name)}</b><span>{type.help}</span></button>)}</div>
      </>
    );
  };
  return (
    <Dialog title="Add a node" className="palette" onClose={onClose}>
      <input type="search" aria-label="Search the nodes" placeholder="Search" data-first value={search} onChange={(event) => setSearch(event.target.value)} onKeyDown={(event) => event.key === "Enter" && (event.preventDefault(), choose(found[0]))} />
      {list("Make ground", false)}
      {list("Change or join it", true)}
      {found.length === 0 && <p className="hint">No node matches that.</p>}
    </Dialog>
  );
}
