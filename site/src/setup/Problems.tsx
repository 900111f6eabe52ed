import type { Problem } from "../api.gen";
import type { Graph } from "../graph";
import { formatPosition } from "../words";

export function Problems({ graph, problems }: { graph: Graph; problems: Problem[] }) {
  if (problems.length === 0) return null;
  return (
    <ul class="problems" aria-label="Problems">
      {problems.map((problem) => (
        <li key={formatPosition(problem) + problem.message} class={problem.severity}>
          <b>{problem.severity === "error" ? "Not read" : "Warning"}</b>
          <code>{graph.abbreviateHome(formatPosition(problem))}</code>
          <span>{graph.abbreviateHome(problem.message)}</span>
        </li>
      ))}
    </ul>
  );
}
