import type { ChartNode } from "../api.gen";
import type { Effect } from "../scene";

/** A small square in the colours that the node's box has on the map. */
export function StateMark({ node, effect }: { node: ChartNode; effect?: Effect }) {
  if (effect) return <i class={`mark ${effect}`} />;
  if (node.state === "reached" && node.lifecycle === "broken") return <i class="mark failing" data-sign="!" />;
  return <i class={`mark ${node.state}`} />;
}
