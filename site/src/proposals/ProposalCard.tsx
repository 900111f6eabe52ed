import type { Command, ProposalView, Step } from "../api.gen";
import { CodeBlock } from "../CodeBlock";
import { Diff } from "../Diff";
import type { Graph } from "../graph";
import { TermList } from "../ViewParts";
import { formatDateTime, listWords } from "../words";

const shownHashLength = 12;

function describeStage({ state, decided_by, expires }: ProposalView) {
  if (state === "approved" && expires) return `approved by ${decided_by} until ${formatDateTime(expires)}`;
  if (state === "approved" || state === "rejected") return `${state} by ${decided_by}`;
  return state;
}

interface Props {
  graph: Graph;
  card: ProposalView;
  isTicked: boolean;
  /** Undefined if the proposal cannot be decided here. The card then has no checkbox. */
  onTick?: (card: ProposalView, isTicked: boolean) => void;
}

export function ProposalCard({ graph, card, isTicked, onTick }: Props) {
  const title = `${card.id}: ${card.title}`;
  const terms = {
    Purpose: card.purpose,
    Unlocks: listWords(card.unlocks, card.unlocks.length),
    Cost: card.cost,
    Irreversible: card.irreversible.join(" "),
    "Left for you": graph.abbreviateHome(card.change?.left.join(" ") ?? ""),
    Earlier: card.earlier.join(" "),
  };
  return (
    <article class={isTicked ? "proposal ticked" : "proposal"} aria-label={title}>
      <header>
        <h2>
          {onTick ? (
            <label>
              <input
                type="checkbox"
                checked={isTicked}
                onChange={(event) => onTick(card, event.currentTarget.checked)}
              />
              {title}
            </label>
          ) : (
            title
          )}
        </h2>
        <span class={`badge stage ${card.state}`}>{describeStage(card)}</span>
        <p class="quiet">
          Drafted by {card.drafted_by} on {formatDateTime(card.drafted)}. Hash{" "}
          <code title={card.hash}>{card.hash.slice(0, shownHashLength)}</code>.
        </p>
      </header>
      {card.state === "failed" && <Failure graph={graph} card={card} />}
      <div class="tasks">
        {card.command && <ProposedCommand graph={graph} command={card.command} />}
        {card.change && <AddedCommands graph={graph} commands={card.change.runs} />}
        {card.steps.map((step, i) => (
          <ProposedStep key={step.title + step.file} graph={graph} step={step} number={i + 1} />
        ))}
      </div>
      <TermList terms={terms} />
      {card.state === "approved" && <HowToApply card={card} />}
    </article>
  );
}

function Failure({ graph, card }: { graph: Graph; card: ProposalView }) {
  // A proposal that an earlier version applied has its reason only in the audit trail.
  const event = graph.page?.account.audit.events.find(
    ({ action, target }) => action === "rollback" && target === card.id,
  );
  const reason =
    card.failure ??
    event?.detail.replace(`${card.title}: `, "") ??
    `its server failed its check; “ambit audit target:${card.id}” says how`;
  return <p class="trouble">It was applied and then undone, because {graph.abbreviateHome(reason)}.</p>;
}

function ProposedCommand({ graph, command }: { graph: Graph; command: Command }) {
  return (
    <div>
      <pre class="diff">
        <span>{command.shown}</span>
      </pre>
      <p class="quiet">
        The command may run once, in <code>{graph.abbreviateHome(command.dir)}</code>
        {command.held_by_gate ? "" : `, with the adapter ${command.adapter}`}.
      </p>
    </div>
  );
}

/** A diff hides the unchanged part of a line, so each command or address is also shown whole. */
function AddedCommands({ graph, commands }: { graph: Graph; commands: string[] }) {
  if (commands.length === 0) return null;
  return (
    <div>
      <p>
        <b>Your agents will run or reach</b>
      </p>
      <pre class="diff">
        {commands.map((command) => (
          <span key={command}>{graph.abbreviateHome(command)}</span>
        ))}
      </pre>
    </div>
  );
}

function ProposedStep({ graph, step, number }: { graph: Graph; step: Step; number: number }) {
  return (
    <div>
      <p>
        <b>
          {number}. {step.title}
        </b>{" "}
        {step.file && <code>{graph.abbreviateHome(step.file)}</code>}
      </p>
      {step.diff && <Diff text={step.diff} />}
      {step.by_hand && <p>{graph.abbreviateHome(step.by_hand)}</p>}
      {step.way.note && <p class="quiet">{step.way.note}</p>}
    </div>
  );
}

function HowToApply({ card }: { card: ProposalView }) {
  if (card.command?.held_by_gate) return <p>Tell the agent to try the same call again. It passes once.</p>;
  if (card.command) return <CodeBlock caption="Run the same step again, with" text={`--approval ${card.id}`} />;
  if (card.by_hand) return <p>Ambit has nothing to write for this proposal. Do its steps yourself.</p>;
  return <CodeBlock caption="Nothing is written until you run" text={`ambit apply ${card.id}`} />;
}
