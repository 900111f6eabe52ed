import { useState } from "preact/hooks";
import type { Page, ProposalView } from "../api.gen";
import type { Scene } from "../scene";
import type { WebServer } from "../sources/web";
import { useChange } from "../useChange";
import { EmptyState, ErrorAlert, ViewHeader } from "../ViewParts";
import { countOf, listWords } from "../words";
import { ProposalCard } from "./ProposalCard";

function canBeDecided({ state }: ProposalView) {
  return state === "waiting" || state === "approved" || state === "expired";
}

function listIds(cards: ProposalView[]) {
  return listWords(cards.map(({ id }) => id));
}

interface Props {
  scene: Scene;
  page: Page;
  server?: WebServer;
}

export function ProposalsView({ scene, page, server }: Props) {
  const { proposals, chart } = page;
  const sampleLabel = chart.sample && "Sample data";
  if (proposals.length === 0) {
    return (
      <section class="view">
        <ViewHeader sampleLabel={sampleLabel} title="There are no proposals." />
        <EmptyState
          message="“ambit propose” drafts the changes that add a capability. A connected agent can draft them too."
          command="ambit next"
        />
      </section>
    );
  }
  const waiting = proposals.filter(({ state }) => state === "waiting");
  const title = `${countOf(proposals.length, "proposal")}, ${waiting.length} waiting for a decision.`;
  return (
    <section class="view">
      <ViewHeader sampleLabel={sampleLabel} title={title} />
      {!server && (
        <p class="caveat">This page is read-only. To approve or reject your own proposals, run “ambit web”.</p>
      )}
      <ProposalList scene={scene} proposals={proposals} server={server} />
    </section>
  );
}

/** The cards and, where the page may change things, the bar that approves or rejects the ticked ones. */
function ProposalList({ scene, proposals, server }: { scene: Scene; proposals: ProposalView[]; server?: WebServer }) {
  // A tick is stored as the hash that was on screen, so it lapses if the draft changes afterwards.
  const [tickedHashes, setTickedHashes] = useState<Record<string, string>>({});
  const [confirmation, setConfirmation] = useState("");
  const { busy, error, runChange } = useChange();
  const decidable = server ? proposals.filter(canBeDecided) : [];
  const ticked = decidable.filter(({ id, hash }) => tickedHashes[id] === hash);
  const isDisabled = busy || ticked.length === 0;

  const setTicked = (card: ProposalView, isTicked: boolean) => {
    setTickedHashes({ ...tickedHashes, [card.id]: isTicked ? card.hash : "" });
    setConfirmation("");
  };
  const decide = (approve: boolean, newConfirmation: string) => {
    if (isDisabled || !server) return;
    const hashes = Object.fromEntries(ticked.map(({ id, hash }) => [id, hash]));
    runChange(async () => {
      await server.decideProposals({ approve, hashes });
      setTickedHashes({});
      setConfirmation(newConfirmation);
    });
  };
  const approve = () => decide(true, `Approved ${listIds(ticked)}. Each card shows what to do next.`);
  const reject = () => decide(false, `Rejected ${listIds(ticked)}.`);

  const status = ticked.length > 0 ? `Ticked: ${listIds(ticked)}.` : confirmation;
  const showsBar = server && (decidable.length > 0 || confirmation || error);
  return (
    <>
      {proposals.map((card) => (
        <ProposalCard
          key={card.id}
          graph={scene.graph}
          card={card}
          isTicked={ticked.includes(card)}
          onTick={decidable.includes(card) ? setTicked : undefined}
        />
      ))}
      {showsBar && (
        <div class="verdict">
          <ErrorAlert message={error} />
          <p role="status">{status || "Tick the proposals to approve or reject."}</p>
          <button type="button" class="primary" aria-disabled={isDisabled} onClick={approve}>
            Approve
          </button>
          <button type="button" aria-disabled={isDisabled} onClick={reject}>
            Reject
          </button>
        </div>
      )}
    </>
  );
}
