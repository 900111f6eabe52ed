import type { CallOutcome } from "../api.gen";
import type { Graph } from "../graph";
import { formatPosition } from "../words";
import { describeOutcome, explainOutcome } from "./outcomes";

export function OutcomeLabel({ outcome }: { outcome: CallOutcome }) {
  const label = describeOutcome(outcome);
  return <span class={`outcome ${label.replace(" ", "-")}`}>{label}</span>;
}

/** The rule that decides a call, and its file and line. It is not drawn where a default decides. */
export function DecidingLine({
  graph,
  outcome,
}: {
  graph: Graph;
  outcome: Pick<CallOutcome, "rule" | "file" | "line">;
}) {
  if (!outcome.rule && !outcome.file) return null;
  return (
    <span class="deciding">
      {outcome.rule && <code>{outcome.rule}</code>} <small>{graph.abbreviateHome(formatPosition(outcome))}</small>
    </span>
  );
}

/** What each agent would do with one call, and why. */
export function Verdicts({ graph, outcomes }: { graph: Graph; outcomes: CallOutcome[] }) {
  return (
    <ul class="verdicts">
      {outcomes.map((outcome) => (
        <li key={outcome.runtime}>
          <b>{outcome.name}</b>
          <OutcomeLabel outcome={outcome} />
          <p>
            {graph.abbreviateHome(explainOutcome(outcome))} <DecidingLine graph={graph} outcome={outcome} />
          </p>
        </li>
      ))}
    </ul>
  );
}
