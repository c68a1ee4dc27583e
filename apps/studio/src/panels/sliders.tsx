// The recipe as folding groups of sliders: the ground's nodes, the world's sections, and the features.
import { ArrowDown, ArrowUp, ChevronRight, Dices, LocateFixed, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { newSeed } from "../page/actions.js";
import { IconButton, TextField, titled } from "../page/controls.js";
import { report } from "../page/messages.js";
import { chooseNode, useChoice } from "../page/tool.js";
import { stage } from "../page/world.js";
import { type Model, type Param, ROOT, type RecipeNode, featureKey, nodeAt } from "../recipe/model.js";
import { editRecipe, useRecipe } from "../recipe/store.js";
import { NodeFields } from "./fields.js";

/** So many groups are listed at first, and so many more at each click. */
const PAGE = 50;

function Group({ node, startsOpen = false, children }: { node: RecipeNode; startsOpen?: boolean; children?: ReactNode }): ReactNode {
  const isChosen = useChoice((choice) => choice.node === node.key);
  const [isUnfolded, setUnfolded] = useState(startsOpen);
  const isFeature = node.type.role === "feature";
  const isOpen = isChosen || (isUnfolded && !isFeature);
  const section = useRef<HTMLElement>(null);
  useEffect(() => void (isChosen && section.current?.scrollIntoView({ block: "nearest" })), [isChosen]);
  const toggle = (): void => {
    setUnfolded(!isOpen);
    if (isChosen || isFeature) chooseNode(isOpen ? null : node.key);
  };
  return (
    <section ref={section} className={isChosen ? "group chosen" : "group"} aria-label={node.title}>
      <h4>
        <button type="button" aria-expanded={isOpen} data-help={node.type.help} onClick={toggle}>
          <ChevronRight size={14} /><span className="title">{node.title}</span>{node.name && <span className="kind">{node.type.name}</span>}
        </button>
        {children}
      </h4>
      {isOpen && <NodeFields node={node} />}
    </section>
  );
}

function SectionGroup({ model, param }: { model: Model; param: Param }): ReactNode {
  const node = model.nodes.get(nodeAt(model, ROOT).sources[param.name] ?? "");
  const turn = (isOn: boolean): void => void editRecipe(`${isOn ? "add" : "remove"} the ${param.name}`, [{ op: "section", node: ROOT, name: param.name, isOn }]);
  const toggle = param.optional && <input type="checkbox" role="switch" aria-label={`${titled(param.name)} in the recipe`} checked={Boolean(node)} onChange={(event) => turn(event.target.checked)} />;
  if (node) return <Group node={node}>{toggle}</Group>;
  return <section className="group off" data-help={param.help}><h4><span className="title">{titled(param.name)}</span>{toggle}</h4></section>;
}

function visit({ values }: RecipeNode): void {
  const points = (values.points ?? []) as readonly number[];
  const middle = 2 * Math.floor(points.length / 4);
  const [x, z] = [values.x ?? points[middle], values.z ?? points[middle + 1]].map(Number) as [number, number];
  const width = 2 * Math.max(200, 2 * Number(values.radius ?? 0), Math.hypot((points[0] ?? x) - x, (points[1] ?? z) - z));
  stage.goTo({ x, z, width }).catch(report);
}

function FeatureGroup({ node, index, count }: { node: RecipeNode; index: number; count: number }): ReactNode {
  const isChosen = useChoice((choice) => choice.node === node.key);
  const move = (to: number): void => {
    void editRecipe("reorder features", [{ op: "move-feature", node: node.key, index: to }]);
    chooseNode(featureKey(to));
  };
  return (
    <Group node={node}>
      {isChosen && <IconButton icon={ArrowUp} label="Build it earlier" disabled={index === 0} onClick={() => move(index - 1)} />}
      {isChosen && <IconButton icon={ArrowDown} label="Build it later" disabled={index === count - 1} onClick={() => move(index + 1)} />}
      {("x" in node.values || "points" in node.values) && <IconButton icon={LocateFixed} label={`Go to ${node.title}`} onClick={() => visit(node)} />}
      <IconButton icon={Trash2} label={`Remove ${node.title}`} onClick={() => void editRecipe(`remove the ${node.type.name}`, [{ op: "remove", node: node.key }])} />
    </Group>
  );
}

function Paged({ nodes, children }: { nodes: readonly RecipeNode[]; children: (node: RecipeNode, index: number) => ReactNode }): ReactNode {
  const [most, setMost] = useState(PAGE);
  const chosen = useChoice((choice) => choice.node);
  return (
    <>
      {nodes.flatMap((node, index) => (index < most || node.key === chosen ? [children(node, index)] : []))}
      {nodes.length > most && <button type="button" className="button" onClick={() => setMost(most + PAGE)}>Show more of the {nodes.length}</button>}
    </>
  );
}

export function Sliders(): ReactNode {
  const model = useRecipe((state) => state.model);
  const chosen = useChoice((choice) => choice.node);
  if (!model) return null;
  const root = nodeAt(model, ROOT);
  const nodes = [...model.nodes.values()].filter((node) => node.type.role === "node" && node.isUsed && (node.key === chosen || node.type.params.some(({ name }) => !node.sources[name])));
  return (
    <>
      <div className="seed" data-help="Each seed gives other land from the same recipe">
        <label htmlFor="seed">Seed</label>
        <TextField id="seed" inputMode="numeric" value={model.seed} onChange={(seed) => editRecipe("change the seed", [{ op: "seed", seed: seed.trim() }])} />
        <button type="button" className="button" title="Other land from the same recipe (N)" onClick={newSeed}><Dices size={16} />New land</button>
      </div>
      {model.features.length > 0 && <h3>Features</h3>}
      <Paged nodes={model.features}>{(node, index) => <FeatureGroup key={node.key} node={node} index={index} count={model.features.length} />}</Paged>
      {nodes.length > 0 && <h3>Ground</h3>}
      <Paged nodes={nodes}>{(node, index) => <Group key={node.key} node={node} startsOpen={index < 3} />}</Paged>
      <h3>Sea, climate and cover</h3>
      <Group node={root} />
      {root.type.params.filter(({ kind }) => kind === "section").map((param) => <SectionGroup key={param.name} model={model} param={param} />)}
    </>
  );
}
