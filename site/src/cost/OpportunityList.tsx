import { formatDollars, formatSeconds } from "../amounts";
import type { Opportunities } from "../api.gen";
import { EmptyState } from "../ViewParts";

const maxOpportunities = 8;

export function OpportunityList({ report }: { report: Opportunities }) {
  if (report.missing) return <EmptyState message={report.missing} command={report.start} />;
  const shown = report.opportunities.slice(0, maxOpportunities);
  return (
    <>
      <p>These changes would have saved you the most time in the last 30 days.</p>
      <ol class="rows">
        {shown.map(({ title, seconds, value_usd, evidence, how }, i) => (
          <li key={title + how}>
            <b>
              {i + 1}. {title}
            </b>
            <p class="quiet">
              {formatSeconds(seconds)}, worth {formatDollars(value_usd)}: {evidence}. How:{" "}
              {how.startsWith("ambit ") ? <code>{how}</code> : how}
            </p>
          </li>
        ))}
      </ol>
      <p class="quiet">
        A prompt counts as the time that such prompts took. A failed call or a missing capability counts as a minute.
      </p>
    </>
  );
}
