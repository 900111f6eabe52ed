import { formatCompact, formatDollars, formatNumber } from "../amounts";
import type { PartWeight, RuntimeWeight, Saving } from "../api.gen";
import { CodeBlock } from "../CodeBlock";
import type { Graph } from "../graph";
import type { WebServer } from "../sources/web";
import { useAnswer } from "../useAnswer";
import { ErrorAlert, Section } from "../ViewParts";
import { joinPresent, listNames, listWords } from "../words";

/** What the setup adds to every request of each agent, as "ambit weigh" says. */
export function Weights({ graph, server }: { graph: Graph; server: WebServer }) {
  const { answer, error } = useAnswer(() => server.ask("weigh"), [graph]);
  if (!answer) return error ? <ErrorAlert message={error} /> : <p role="status">Weighing…</p>;
  const { runtimes, unweighed, unread, saving } = answer;
  return (
    <div class="weights">
      <p>
        {runtimes.length === 0
          ? "Nothing that Ambit has seen adds to a request."
          : "Your instructions, skills, subagents and servers add these tokens to every request. They are estimates."}
      </p>
      {unread.map((reason) => (
        <p key={reason} class="caveat">
          Not counted: {graph.abbreviateHome(reason)}
        </p>
      ))}
      {unweighed.length > 0 && (
        <p class="caveat">
          Not counted, because “ambit verify” has not seen their tools: {listNames(unweighed, unweighed.length)}.
        </p>
      )}
      {saving && <BestSaving graph={graph} saving={saving} />}
      <div class="parts">
        {runtimes.map((runtime) => (
          <Section key={runtime.id} title={`${runtime.name}: about ${formatNumber(runtime.total_tokens)} tokens`}>
            <p class="quiet">{describeWeight(runtime)}</p>
            <PartTable graph={graph} parts={runtime.parts} />
          </Section>
        ))}
      </div>
    </div>
  );
}

function BestSaving({ graph, saving }: { graph: Graph; saving: Saving }) {
  const runtimes = listWords(saving.runtimes.map((id) => graph.runtimeName(id)));
  let use = saving.never_used ? "It was never used." : "No log tells whether you use it.";
  if (saving.never_used && saving.new) use = "It was never used, but its file is newer than your last session.";
  return (
    <div class="absent">
      <p>
        Turning off <b>{saving.target}</b> in {runtimes} would save most: {formatNumber(saving.tokens)} tokens of each
        request. {use}
      </p>
      <CodeBlock caption="To turn it off, run" text={saving.command} />
    </div>
  );
}

function describeWeight({ name, observed, window, window_share, model, requests, cost_usd, unpriced }: RuntimeWeight) {
  const share = window_share < 0.0005 ? "under 0.1" : (100 * window_share).toFixed(1);
  const recent = `the ${formatNumber(requests)} ${requests === 1 ? "request" : "requests"} of the last 30 days`;
  const cost =
    unpriced.length > 0
      ? `Ambit has no price for ${listWords(unpriced)}, so it cannot tell what that cost in ${recent}.`
      : `It cost ${formatDollars(cost_usd)} in ${recent}.`;
  return joinPresent(
    [
      window > 0 && `That is ${share}% of the ${formatCompact(window)} window of ${model}.`,
      requests > 0 && cost,
      !observed && `What ${name} sends is read from its documentation.`,
    ],
    " ",
  );
}

function PartTable({ graph, parts }: { graph: Graph; parts: PartWeight[] }) {
  return (
    <table class="figures numbers">
      <thead>
        <tr>
          <th scope="col">part</th>
          <th scope="col">kind</th>
          <th scope="col">tokens</th>
        </tr>
      </thead>
      <tbody>
        {parts.map((part) => (
          <tr key={`${part.kind} ${part.name} ${part.file}`}>
            <th scope="row">
              {graph.abbreviateHome(part.name)} <small>{part.note}</small>{" "}
              {part.never_used && <span class="badge">never used</span>}
            </th>
            <td>{part.kind}</td>
            <td>{formatNumber(part.tokens)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
