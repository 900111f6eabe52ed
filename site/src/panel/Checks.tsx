import type { Check, Entry, Outcome } from "../api.gen";
import type { Graph } from "../graph";
import { formatDateTime } from "../words";

const outcomeSigns: Record<Outcome, string> = { passed: "✓", failed: "!", skipped: "–" };
const maxSigns = 5;

/** The latest result of a check, and then each other thing that it found, with their fixes. */
export function CheckResult({ graph, check }: { graph: Graph; check: Check }) {
  return (
    <div class={`result ${check.outcome}`}>
      <p>
        <b>
          {check.name} {check.outcome}
          {check.cause && `: ${check.cause}`}
        </b>{" "}
        <small>{formatDateTime(check.at)}</small>
      </p>
      <DetailAndFix graph={graph} detail={check.detail} fix={check.fix} />
      {check.findings.map(({ detail, fix }) => (
        <DetailAndFix key={detail} graph={graph} detail={`But ${detail}`} fix={fix} />
      ))}
    </div>
  );
}

function DetailAndFix({ graph, detail, fix }: { graph: Graph; detail: string; fix: string }) {
  return (
    <p>
      {graph.abbreviateHome(detail)}.{fix && <small> Fix: {graph.abbreviateHome(fix)}</small>}
    </p>
  );
}

/** A sign for each of an entry's latest checks, oldest first. */
export function CheckHistory({ entry }: { entry: Entry }) {
  if (entry.marks.length === 0) return <small>not checked</small>;
  return (
    <span class="runs" role="img" aria-label={entry.marks.map(({ outcome }) => outcome).join(", ")}>
      {entry.marks.slice(-maxSigns).map(({ at, outcome }) => (
        <i key={at} class={outcome} title={`${outcome}, ${formatDateTime(at)}`}>
          {outcomeSigns[outcome]}
        </i>
      ))}
    </span>
  );
}
