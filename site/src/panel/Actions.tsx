import type { ChartNode, UseMode } from "../api.gen";
import type { Graph } from "../graph";
import { describeOutcome } from "../permissions/outcomes";
import type { Scene } from "../scene";
import { listNames, modeNames } from "../words";

/** An action's mode, and then each scope in which a grant sets its mode. */
function describePermit(graph: Graph, { mode, granted, grants }: UseMode) {
  const phrases = [modeNames[mode]];
  if (granted) phrases.push("as granted");
  for (const grant of grants) {
    if (grant.scope) phrases.push(`${modeNames[grant.mode]} in ${graph.abbreviateHome(grant.scope)}`);
  }
  return phrases.join(", ");
}

/** A line for each thing that really happens to an action in some runtimes. */
function RealOutcomes({ action }: { action: UseMode }) {
  const phrases = new Set(action.runtimes.map(describeOutcome));
  return [...phrases].map((phrase) => {
    const outcomes = action.runtimes.filter((outcome) => describeOutcome(outcome) === phrase);
    const isLooser = outcomes.some(({ runtime }) => action.looser_in.includes(runtime));
    return (
      <p key={phrase} class={isLooser ? "real looser" : "real"}>
        {isLooser && "looser: "}
        {phrase} in {listNames(outcomes)}
      </p>
    );
  });
}

/** A capability's actions, each with what was granted and what really happens. */
export function Actions({ scene, node }: { scene: Scene; node: ChartNode }) {
  const actions = scene.graph.detail(node.id)?.authority.actions ?? [];
  if (actions.length === 0) return null;
  return (
    <div>
      <h3>actions</h3>
      <ul class="permits">
        {actions.map((action) => (
          <li key={action.id}>
            <i class={`mark ${action.mode}`} />
            <code>{action.name}</code>
            <small>{describePermit(scene.graph, action)}</small>
            <RealOutcomes action={action} />
          </li>
        ))}
      </ul>
    </div>
  );
}
