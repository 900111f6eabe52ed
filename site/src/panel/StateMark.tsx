import type { ChartNode } from "../api.gen";
import type { Graph } from "../graph";
import type { Effect } from "../scene";

/** A small square in the colours that the node's box has on the map. */
export function StateMark({ graph, node, effect }: { graph: Graph; node: ChartNode; effect?: Effect }) {
  if (effect) return <i class={`mark ${effect}`} />;
  if (graph.notLoaded.has(node.id)) return <i class="mark not-loaded" />;
  if (node.state === "reached" && node.lifecycle === "broken") return <i class="mark failing" data-sign="!" />;
  return <i class={`mark ${node.state}`} />;
}
