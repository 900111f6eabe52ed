import { formatNumber } from "../amounts";
import type { RuleSuggestions, Suggestion } from "../api.gen";
import { CodeBlock } from "../CodeBlock";
import type { Graph } from "../graph";
import type { WebServer } from "../sources/web";
import { useAnswer } from "../useAnswer";
import { EmptyState, ErrorAlert } from "../ViewParts";
import { countOf, joinPresent } from "../words";

function summarize({ suggestions, saved, calls, prompts }: RuleSuggestions) {
  const rules = countOf(suggestions.length, "rule");
  let finding =
    saved > 0 ? `${rules} would have saved ${countOf(saved, "prompt")}.` : `${rules} would replace your one-off rules.`;
  if (suggestions.length === 0) finding = "There is no rule to suggest.";
  const recent = `Of ${countOf(calls, "call")} in the last 30 days`;
  const asked = `${recent}, ${formatNumber(prompts)} would ask with your rules as they are.`;
  return joinPresent([finding, calls > 0 && asked], " ");
}

/** The rules that would have saved most prompts. The page accepts none: it shows the command that does. */
export function SuggestedRules({ graph, server }: { graph: Graph; server: WebServer }) {
  const { answer, error } = useAnswer(() => server.ask("permissions_suggest"), [graph]);
  if (!answer) return error ? <ErrorAlert message={error} /> : <p>Replaying the logs…</p>;
  return (
    <>
      {answer.obstacles.map((obstacle) => (
        <p key={obstacle} class="caveat">
          {graph.abbreviateHome(obstacle)}. No rule is suggested for that file.
        </p>
      ))}
      {answer.missing ? <EmptyState message={answer.missing} command={answer.start} /> : <p>{summarize(answer)}</p>}
      <ul class="suggestions">
        {answer.suggestions.map((suggestion) => (
          <SuggestedRule key={suggestion.id} graph={graph} suggestion={suggestion} />
        ))}
      </ul>
    </>
  );
}

function SuggestedRule({ graph, suggestion }: { graph: Graph; suggestion: Suggestion }) {
  const { id, name, rule, file, prompts, folds, note } = suggestion;
  const evidence = joinPresent(
    [
      prompts > 0 && `would have saved ${countOf(prompts, "prompt")}`,
      folds.length > 0 && `would replace ${countOf(folds.length, "one-off rule")}`,
    ],
    " and ",
  );
  return (
    <li>
      <p>
        <code>{rule}</code> {evidence} in {name}. <small>It goes in {graph.abbreviateHome(file)}.</small>
      </p>
      {note && <p class="caveat">{graph.abbreviateHome(note)}</p>}
      <CodeBlock caption="Read the rule, and then draft it with" text={`ambit permissions accept ${id}`} />
    </li>
  );
}
