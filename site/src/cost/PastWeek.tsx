import type { Change } from "../api.gen";
import { EmptyState, TermList } from "../ViewParts";
import { formatDateTime, listNames, listWords } from "../words";

const maxNames = 6;

function termsOf(change: Change) {
  return {
    acquired: listNames(change.acquired, maxNames),
    emerged: listNames(change.emerged, maxNames),
    lost: listNames(change.lost, maxNames),
    revised: listNames(change.revised, maxNames),
    added: listWords(change.added, maxNames),
    removed: listWords(change.removed, maxNames),
  };
}

/** The week's changes to the setup, newest first. */
export function PastWeek({ changes }: { changes: Change[] }) {
  if (changes.length === 0) {
    return <EmptyState message="No change to the setup was recorded in the last 7 days." command="ambit history" />;
  }
  return (
    <ul class="rows">
      {changes.toReversed().map((change) => (
        <li key={change.at}>
          <b>{formatDateTime(change.at)}</b> <small>{change.reached} reached</small>
          <TermList terms={termsOf(change)} />
        </li>
      ))}
    </ul>
  );
}
