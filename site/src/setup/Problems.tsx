import type { Problem } from "../api.gen";
import type { Graph } from "../graph";
import { formatPosition } from "../words";

function labelOf({ unread, severity }: Problem) {
  if (unread) return "Not read";
  return severity === "error" ? "Error" : "Warning";
}

export function Problems({ graph, problems }: { graph: Graph; problems: Problem[] }) {
  if (problems.length === 0) return null;
  return (
    <ul class="problems" aria-label="Problems">
      {problems.map((problem) => (
        <li key={formatPosition(problem) + problem.message} class={problem.severity}>
          <b>{labelOf(problem)}</b>
          <code>{graph.abbreviateHome(formatPosition(problem))}</code>
          <span>
            {graph.abbreviateHome(problem.message)} <span class="quiet">({problem.code})</span>
          </span>
        </li>
      ))}
    </ul>
  );
}
