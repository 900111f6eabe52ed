import type { ChartNode } from "../api.gen";
import type { Scene } from "../scene";
import { describeState, kindName } from "../words";
import { selectAndFocus } from "./SelectionBar";
import { StateMark } from "./StateMark";

const maxChips = 24;

/** A small button with a node's name and state, which selects that node. */
export function Chip({ scene, node, note }: { scene: Scene; node: ChartNode; note?: string }) {
  return (
    <button
      type="button"
      class="chip"
      title={`${kindName(node.kind)}, ${describeState(scene.graph, node)}`}
      onClick={() => selectAndFocus(scene, node.id)}
    >
      <StateMark graph={scene.graph} node={node} effect={scene.effects.get(node.id)} />
      {node.name}
      {note && <small>{note}</small>}
    </button>
  );
}

interface ChipGroupProps {
  scene: Scene;
  title: string;
  nodes: ChartNode[];
  noteFor?: (node: ChartNode) => string | undefined;
}

/** A titled row of chips. It is not drawn if there are no nodes. */
export function ChipGroup({ scene, title, nodes, noteFor }: ChipGroupProps) {
  if (nodes.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <div class="chips">
        {nodes.slice(0, maxChips).map((node) => (
          <Chip key={node.id} scene={scene} node={node} note={noteFor?.(node)} />
        ))}
        {nodes.length > maxChips && <small>and {nodes.length - maxChips} more</small>}
      </div>
    </div>
  );
}
