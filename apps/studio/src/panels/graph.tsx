// The recipe as a graph. It is laid out anew when its shape changes, since a recipe holds no positions.
import { Graph as Layout, layout } from "@dagrejs/dagre";
import { Background, type Connection, type Edge, Handle, type Node, type NodeChange, type NodeProps, Panel, Position, ReactFlow, ReactFlowProvider, type Rect, getViewportForBounds, useReactFlow, useViewportStore } from "@xyflow/react";
import { ChevronsDown, ChevronsUp, Minus, Plus, Scan } from "lucide-react";
import { type ReactNode, createContext, useContext, useEffect, useMemo, useState } from "react";
import { IconButton } from "../page/controls.js";
import { chooseNode, useChoice } from "../page/tool.js";
import { type Change, type Model, type NodeKey, ROOT, type RecipeNode, dependsOn, feedsOf, nodeAt } from "../recipe/model.js";
import { editRecipe, useRecipe } from "../recipe/store.js";
import { Palette } from "./palette.js";
import { paint } from "./pictures.js";
import { type Preview, usePreviews } from "./previews.js";

type Card = Node<{ node: RecipeNode }, "card">;
type Place = { x: number; y: number };

// As in graph.css.
const HEAD = 28;
const ROW = 16;
const PICTURE = 112;
const LIST = 78;
const LEAST_ZOOM = 0.1;
const MOST_CARDS = 400;

const Previews = createContext<ReadonlyMap<NodeKey, Preview>>(new Map());
const hasPicture = (node: RecipeNode): boolean => node.type.role === "node" || node.key === ROOT;
const inputsOf = (node: RecipeNode) => node.type.params.filter(({ kind }) => kind === "input");
const brief = (value: number): string => String(Number(value.toPrecision(3)));

function sizeOf(node: RecipeNode): { width: number; height: number } {
  const rows = inputsOf(node).length;
  return hasPicture(node) ? { width: PICTURE + (rows ? LIST : 0), height: HEAD + Math.max(PICTURE, rows * ROW + 12) } : { width: PICTURE, height: HEAD + rows * ROW + 12 };
}

function NodeCard({ data: { node } }: NodeProps<Card>): ReactNode {
  const preview = useContext(Previews).get(node.key);
  const made = preview && "image" in preview ? preview : undefined;
  const painter = useMemo(() => paint(made), [made]);
  return (
    <div className={`card ${node.key === ROOT ? "root" : node.type.role} ${node.isUsed ? "" : "unused"}`} style={sizeOf(node)} title={node.type.help}>
      <header>{node.title}</header>
      <ul>
        {inputsOf(node).map(({ name, help }) => <li key={name} title={help} className={node.sources[name] ? "fed" : ""}><Handle id={name} type="target" position={Position.Left} />{name}</li>)}
      </ul>
      {hasPicture(node) && (
        <figure>
          {preview && "fault" in preview ? <p title={preview.fault}>{preview.fault}</p> : made ? <canvas ref={painter} /> : <span className="waiting" />}
          {made?.range && <figcaption>{brief(made.range[0])} to {brief(made.range[1])}</figcaption>}
        </figure>
      )}
      {node.type.role === "node" && <Handle type="source" position={Position.Right} />}
    </div>
  );
}

const NODE_TYPES = { card: NodeCard };

function arrange(nodes: readonly RecipeNode[], edges: readonly Edge[]): { places: Map<NodeKey, Place>; bounds: Rect } {
  const graph = new Layout().setGraph({ rankdir: "LR", nodesep: 18, ranksep: 54 }).setDefaultEdgeLabel(() => ({}));
  for (const node of nodes) graph.setNode(node.key, sizeOf(node));
  for (const { source, target } of edges) graph.setEdge(source, target);
  // Sections and features stand last, beside the world.
  const ground = edges.find(({ target }) => target === ROOT)?.source;
  for (const node of nodes) if (ground && node.type.role !== "node") graph.setEdge(ground, node.key);
  layout(graph);
  const places = new Map(nodes.map((node) => {
    const { x, y, width, height } = graph.node(node.key) as Place & { width: number; height: number };
    return [node.key, { x: x - width / 2, y: y - height / 2 }];
  }));
  const { width = 1, height = 1 } = graph.graph();
  return { places, bounds: { x: 0, y: 0, width, height } };
}

function Canvas({ model }: { model: Model }): ReactNode {
  const chosen = useChoice((choice) => choice.node);
  const flow = useReactFlow();
  const [isTall, setTall] = useState(false);
  const [isAdding, setAdding] = useState(false);
  const [chosenEdge, setChosenEdge] = useState<string | null>(null);
  const [dragged, setDragged] = useState(new Map<NodeKey, Place>());

  const shown = [...model.nodes.values()].filter((node) => hasPicture(node) || feedsOf(node).length > 0 || (inputsOf(node).length > 0 && (node.type.role === "section" || node.key === chosen))).slice(0, MOST_CARDS);
  const keys = new Set(shown.map(({ key }) => key));
  const edges: Edge[] = shown.flatMap((node) => feedsOf(node).filter(([, source]) => keys.has(source)).map(([input, source]) => {
    const id = `${node.key} ${input}`;
    return { id, source, target: node.key, targetHandle: input, selected: id === chosenEdge, className: node.isUsed ? "used" : "", ariaLabel: `${nodeAt(model, source).title} feeds ${input} of ${node.title}` };
  }));
  const shape = JSON.stringify([shown.map(({ key, type }) => [key, type.name]), edges.map(({ id, source }) => [id, source])]);
  const { places, bounds } = useMemo(() => arrange(shown, edges), [shape]);
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const fit = (): void => void flow.setViewport(getViewportForBounds(bounds, width, height, LEAST_ZOOM, 1.1, "14px"));
  useEffect(() => setDragged(new Map()), [places]);
  useEffect(fit, [bounds, width, height]);

  const cards: Card[] = shown.map((node) => ({
    id: node.key, type: "card", data: { node }, ...sizeOf(node), measured: sizeOf(node), position: dragged.get(node.key) ?? places.get(node.key) ?? { x: 0, y: 0 },
    selected: node.key === chosen && !chosenEdge, deletable: node.type.role === "node", ariaLabel: `${node.title} node`,
  }));
  const changeNodes = (changes: Iterable<NodeChange<Card>>): void => {
    for (const change of changes) {
      if (change.type === "position" && change.position) setDragged((old) => new Map(old).set(change.id, change.position as Place));
      if (change.type === "select" && change.selected) chooseNode(change.id);
    }
  };
  const connect = ({ source, target, targetHandle }: Connection): void => void editRecipe("connect nodes", [{ op: "connect", node: target, input: targetHandle ?? "", source }]);
  const cut = ({ target, targetHandle }: Edge): Change => ({ op: "connect", node: target, input: targetHandle ?? "", source: null });
  return (
    <Previews value={usePreviews()}>
      <ReactFlow nodes={cards} edges={edges} nodeTypes={NODE_TYPES} forceColorMode="dark" minZoom={LEAST_ZOOM} className={isTall ? "tall" : ""} connectionRadius={28}
        deleteKeyCode={null} multiSelectionKeyCode={null} selectionKeyCode={null} panActivationKeyCode={null} attributionPosition="bottom-right"
        onNodesChange={changeNodes} onConnect={connect} onPaneClick={() => chooseNode(null)} isValidConnection={({ source, target }) => !dependsOn(model, source, target)}
        onEdgesChange={(changes) => [...changes].forEach((change) => change.type === "select" && setChosenEdge((old) => (change.selected ? change.id : old === change.id ? null : old)))}
        onKeyDown={(event) => {
          if (event.key !== "Delete" && event.key !== "Backspace") return;
          const edge = edges.find(({ id }) => id === chosenEdge);
          const node = model.nodes.get(chosen ?? "");
          event.preventDefault();
          event.stopPropagation();
          if (edge) void editRecipe("disconnect nodes", [cut(edge)]);
          else if (node?.type.role === "node") void editRecipe(`delete ${node.title}`, [{ op: "remove", node: node.key }]);
          setChosenEdge(null);
        }}>
        <Background gap={22} color="#39424d" />
        <Panel position="top-right" className="bar">
          <IconButton icon={Minus} label="Zoom out of the graph" onClick={() => void flow.zoomOut()} />
          <IconButton icon={Plus} label="Zoom in on the graph" onClick={() => void flow.zoomIn()} />
          <IconButton icon={Scan} label="Show the whole graph" onClick={fit} />
          <IconButton icon={isTall ? ChevronsDown : ChevronsUp} label={isTall ? "Less room for the graph" : "More room for the graph"} onClick={() => setTall(!isTall)} />
        </Panel>
        <Panel position="top-left"><button type="button" className="button primary" onClick={() => setAdding(true)}><Plus size={16} />Add a node</button></Panel>
      </ReactFlow>
      {isAdding && <Palette model={model} onClose={() => setAdding(false)} />}
    </Previews>
  );
}

export default function Graph(): ReactNode {
  const model = useRecipe((recipe) => recipe.model);
  return model && <ReactFlowProvider><Canvas model={model} /></ReactFlowProvider>;
}
