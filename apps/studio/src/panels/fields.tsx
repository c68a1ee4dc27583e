// A control for each parameter of a node, chosen from its row in the C table.
import { Cable, Plus, RotateCcw, Unplug } from "lucide-react";
import { type ReactNode, memo, useId, useRef, useState } from "react";
import { currentDoc } from "../document/store.js";
import { pickFiles } from "../page/actions.js";
import { IconButton, Slider, TextField, parseNumber, titled } from "../page/controls.js";
import { task } from "../page/messages.js";
import { chooseNode } from "../page/tool.js";
import { type Model, type NodeKey, PATH_SEPARATOR, type Param, type RecipeNode, type Values, dependsOn, freeName } from "../recipe/model.js";
import { editRecipe, useRecipe } from "../recipe/store.js";
import { Curve } from "./curve.js";
import { sliderRange } from "./range.js";

interface FieldProps {
  readonly node: RecipeNode;
  readonly param: Param;
}

/** Longer lists are for the YAML panel. */
const LONGEST_LIST = 128;
/** A feature's place is given by some of these, and only those are shown. */
const PLACE_KEYS = ["points", "x", "z", "radius", "degrees", "file", "longitude", "latitude"];

function set({ node, param }: FieldProps, value: Values[string], merge?: object): Promise<boolean> {
  return editRecipe(`change ${param.name.replaceAll("_", " ")}`, [{ op: "set", node: node.key, values: { [param.name]: value } }], { merge });
}

function Reset(props: FieldProps): ReactNode {
  const { node, param } = props;
  const value = node.values[param.name];
  const usual = param.kind === "choice" ? param.choices[param.initial] : param.kind === "list" || param.kind === "text" ? "" : param.initial;
  if (value === undefined || param.required || (node.type.role === "feature" && PLACE_KEYS.includes(param.name)) || (!param.optional && String(value) === String(usual))) return <span />;
  return <IconButton icon={RotateCcw} label={`Reset ${param.name}`} onClick={() => void set(props, null)} />;
}

function Row({ children, ...props }: FieldProps & { children: (id: string) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field wide" data-help={props.param.help}>
      <label htmlFor={id} title={props.param.help}>{titled(props.param.name)}</label>
      {children(id)}
      <Reset {...props} />
    </div>
  );
}

function NumberField({ children, ...props }: FieldProps & { children?: ReactNode }): ReactNode {
  const { node, param } = props;
  const given = node.values[param.name];
  const value = typeof given === "number" ? given : Number.isFinite(param.initial) ? param.initial : 0;
  // The ends stay where they are until the value passes them, so that the knob does not jump under the hand.
  const [near, setNear] = useState(value);
  const range = sliderRange(param, near);
  if (near !== value && (value < range.min || value > range.max)) setNear(value);
  return (
    <Slider label={titled(param.name)} help={param.help} unit={param.unit} value={value} {...range} step={param.kind === "integer" ? 1 : undefined} isOpen
      isBlank={param.optional && given === undefined} onChange={(next, gesture) => set(props, next, gesture)}
      onRelease={() => param.kind !== "input" && (value <= range.min || value >= range.max) && setNear(value)}>
      {children ?? <Reset {...props} />}
    </Slider>
  );
}

function InputField(props: FieldProps & { canWire: boolean }): ReactNode {
  const { node, param, canWire } = props;
  const model = useRecipe((state) => state.model) as Model;
  const id = useId();
  const source = model.nodes.get(node.sources[param.name] ?? "");
  const connect = (key: NodeKey | null): void => void editRecipe(key ? "connect nodes" : "disconnect nodes", [{ op: "connect", node: node.key, input: param.name, source: key }]);
  if (!source && !canWire) return <NumberField {...props} />;
  const others = [...model.nodes.values()].filter((each) => each.type.role === "node" && !dependsOn(model, each.key, node.key));
  const options = others.map((each) => <option key={each.key} value={each.key}>{each.title}</option>);
  if (!source) {
    return (
      <NumberField {...props}>
        <span className="icon-button picker" title="Feed it from a node">
          <Cable size={16} />
          <select aria-label={`Feed ${param.name} from a node`} value="" onChange={(event) => connect(event.target.value)}><option value="" disabled>Feed from…</option>{options}</select>
        </span>
      </NumberField>
    );
  }
  return (
    <div className="field wide" data-help={param.help}>
      <label htmlFor={id} title={param.help}>{titled(param.name)}</label>
      {canWire
        ? <select id={id} value={source.key} onChange={(event) => connect(event.target.value)}>{options}</select>
        : <button id={id} type="button" className="link" onClick={() => chooseNode(source.key)}>{source.title}</button>}
      {canWire && <IconButton icon={Unplug} label={`Disconnect ${param.name}`} onClick={() => connect(null)} />}
    </div>
  );
}

const rowsOf = (list: readonly number[], columns: number): number[][] => Array.from({ length: Math.ceil(list.length / columns) }, (_, row) => list.slice(row * columns, (row + 1) * columns));

function ColourField(props: FieldProps): ReactNode {
  const { node, param } = props;
  const gesture = useRef({});
  const given = (node.values[param.name] ?? []) as readonly number[];
  const usual = /\[(\d+), (\d+), (\d+)\]/.exec(param.help)?.slice(1).map(Number) ?? [];
  const rows = rowsOf(given.length ? given : usual, 3);
  const hex = (row: number[]): string => `#${row.map((part) => Math.round(part).toString(16).padStart(2, "0")).join("")}`;
  const pick = (index: number, text: string): void => void set(props, rows.with(index, [1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16))), gesture.current);
  return (
    <Row {...props}>{(id) => (
      <span className="colours">
        {rows.map((row, index) => <input key={index} id={index ? undefined : id} type="color" aria-label={index ? `${param.name} ${index + 1}` : undefined} value={hex(row)} onChange={(event) => pick(index, event.target.value)} onBlur={() => (gesture.current = {})} />)}
        {rows.length < param.maxRows && <IconButton icon={Plus} label="Add a colour" onClick={() => void set(props, [...rows, rows.at(-1) ?? [150, 140, 130]])} />}
      </span>
    )}</Row>
  );
}

function ListField(props: FieldProps): ReactNode {
  const { node, param } = props;
  const list = (node.values[param.name] ?? []) as readonly number[];
  if (list.length > LONGEST_LIST) return <Row {...props}>{(id) => <output id={id} className="hint">{list.length / param.columns} rows, in the YAML</output>}</Row>;
  const hasRows = param.maxRows > 1 && param.columns > 1;
  const text = hasRows ? rowsOf(list, param.columns).map((row) => `[${row.join(", ")}]`).join(", ") : list.join(", ");
  const type = (typed: string): void => {
    const numbers = typed.split(/[\s,;[\]]+/).filter(Boolean).map(parseNumber);
    if (!numbers.some(Number.isNaN)) void set(props, numbers.length ? numbers : null);
  };
  const count = param.columns * param.maxRows;
  return <Row {...props}>{(id) => <TextField id={id} value={text} placeholder={hasRows ? `rows of ${param.columns}` : count === 1 ? "a number" : `${param.maxRows > 1 ? "up to " : ""}${count} numbers`} onChange={type} />}</Row>;
}

/** The files become part of the document. Several are joined into one map. */
function FileField(props: FieldProps): ReactNode {
  const { node, param } = props;
  const use = (picked: File[]): void => void task("Reading", async () => {
    const { files } = currentDoc();
    // Another node may read a file of the same name.
    const pathOf = ({ name }: File): string => (Object.hasOwn(files, name) ? `${freeName("files", (folder) => Object.hasOwn(files, `${folder}/${name}`))}/${name}` : name);
    const added = await Promise.all(picked.map(async (file) => [pathOf(file), new Uint8Array(await file.arrayBuffer())] as const));
    const values = { [param.name]: added.map(([path]) => path).join(PATH_SEPARATOR) };
    if (added.length) void editRecipe("choose a file", [{ op: "set", node: node.key, values }], { patch: { files: { ...files, ...Object.fromEntries(added) } } });
  });
  const paths = String(node.values[param.name] ?? "").replaceAll(PATH_SEPARATOR, ", ");
  return <Row {...props}>{(id) => <button id={id} type="button" className="button" title={paths} onClick={() => pickFiles(use)}><span className="title">{paths || "Choose…"}</span></button>}</Row>;
}

/** Pairs with no unit are values and their results, where pairs in metres are places. */
const isCurve = (node: RecipeNode, { name, columns, maxRows, unit }: Param): boolean => name in node.values && columns === 2 && maxRows > 1 && !unit;

function Field({ canWire, ...props }: FieldProps & { canWire: boolean }): ReactNode {
  const { node, param } = props;
  const value = node.values[param.name];
  switch (param.kind) {
    case "number":
    case "integer":
      return <NumberField {...props} />;
    case "input":
      return <InputField {...props} canWire={canWire} />;
    case "choice":
      return (
        <Row {...props}>{(id) => (
          <select id={id} value={String(value ?? param.choices[param.initial])} onChange={(event) => void set(props, event.target.value)}>
            {param.choices.map((choice) => <option key={choice}>{choice}</option>)}
          </select>
        )}</Row>
      );
    case "text":
      return param.name === "file" ? <FileField {...props} /> : <Row {...props}>{(id) => <TextField id={id} value={String(value ?? "")} onChange={(text) => set(props, text || null)} />}</Row>;
    case "list":
      if (isCurve(node, param)) return <><Curve rows={rowsOf(value as readonly number[], 2)} mostRows={param.maxRows} help={param.help} onChange={(rows, gesture) => set(props, rows, gesture)} /><ListField {...props} /></>;
      return param.unit === "sRGB" && param.columns === 3 ? <ColourField {...props} /> : <ListField {...props} />;
    case "section":
      return null;
  }
}

const NAME: Param = { name: "name", kind: "text", help: "A label, by which other nodes, exports and the command know it", unit: "", choices: [], initial: 0, low: 0, high: 0, columns: 0, maxRows: 0, required: true, optional: false };

/** With `canWire`, each input also has a menu of the nodes that could feed it. */
export const NodeFields = memo(function NodeFields({ node, canWire = false }: { node: RecipeNode; canWire?: boolean }): ReactNode {
  const isFeature = node.type.role === "feature";
  const params = node.type.params.filter(({ name }) => !isFeature || name in node.values || !PLACE_KEYS.includes(name));
  const hasName = isFeature || (canWire && node.isUsed && node.type.role === "node");
  return (
    <div className="fields" key={node.key}>
      {hasName && <Field node={{ ...node, values: { name: node.name } }} param={NAME} canWire={false} />}
      {params.map((param) => <Field key={param.name} node={node} param={param} canWire={canWire} />)}
    </div>
  );
});
