// The sliders and connections of the node that is chosen in the graph.
import { Mountain, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useChoice } from "../page/tool.js";
import { ROOT, nodeAt } from "../recipe/model.js";
import { editRecipe, useRecipe } from "../recipe/store.js";
import { NodeFields } from "./fields.js";

export function Inspector(): ReactNode {
  const model = useRecipe((state) => state.model);
  const key = useChoice((choice) => choice.node);
  const node = model?.nodes.get(key ?? "");
  if (!model || !node) {
    return (
      <ul className="tips">
        <li><b>Click a node</b> to see its sliders here.</li>
        <li><b>Drag from the dot on its right</b> to an input of another node, to connect the two.</li>
        <li><b>Click a wire or a node and press Delete</b> to take it out.</li>
        <li>What reaches the <b>World</b> node’s height is the ground. Each picture shows the same area as the map.</li>
      </ul>
    );
  }
  const isGround = nodeAt(model, ROOT).sources.height === node.key;
  return (
    <section className="inspector" aria-label={node.title}>
      <h3>{node.title}{node.name && <span className="kind">{node.type.name}</span>}</h3>
      <p className="hint">{node.type.help}.{!node.isUsed && " Nothing in the world uses this node yet."}</p>
      {node.type.role === "node" && (
        <div className="row">
          {!isGround && <button type="button" className={node.isUsed ? "button" : "button primary"} onClick={() => void editRecipe("connect nodes", [{ op: "connect", node: ROOT, input: "height", source: node.key }])}><Mountain size={16} />Use as the ground</button>}
          <button type="button" className="button" onClick={() => void editRecipe(`delete ${node.title}`, [{ op: "remove", node: node.key }])}><Trash2 size={16} />Delete</button>
        </div>
      )}
      <NodeFields node={node} canWire />
    </section>
  );
}
