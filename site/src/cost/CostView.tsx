import { formatCompact, formatCost, formatNumber, isPriced } from "../amounts";
import type { Page, UsageRow } from "../api.gen";
import type { Scene } from "../scene";
import { EmptyState, Section, ViewHeader } from "../ViewParts";
import { formatDay } from "../words";
import { Interruptions } from "./Interruptions";
import { NextSteps } from "./NextSteps";
import { OpportunityList } from "./OpportunityList";
import { PastWeek } from "./PastWeek";
import { TokenUsage } from "./TokenUsage";
import { UnattendedActions } from "./UnattendedActions";

function describeTotals(totals: UsageRow) {
  const noun = totals.responses === 1 ? "response" : "responses";
  const cost = isPriced(totals) ? `${formatCost(totals)} at list prices` : formatCost(totals);
  return `${formatCompact(totals.total_tokens)} tokens in ${formatNumber(totals.responses)} ${noun}, ${cost}.`;
}

export function CostView({ scene, page }: { scene: Scene; page: Page }) {
  const { account } = page;
  const { models, days } = account;
  return (
    <section class="view">
      <ViewHeader
        sampleLabel={page.chart.sample && "Sample data"}
        title={models.missing ?? describeTotals(models.totals)}
      />
      {models.missing ? (
        <EmptyState command={models.start} />
      ) : (
        <>
          <p class="quiet">
            The agents’ own logs give these figures, for the {days.length} days to {formatDay(days.at(-1) ?? "")}.
          </p>
          <TokenUsage account={account} />
        </>
      )}
      <div class="parts">
        <Section title="Interruptions">
          <Interruptions attention={account.attention} />
        </Section>
        <Section title="Opportunities">
          <OpportunityList report={account.opportunities} />
        </Section>
        <Section title="What runs unattended">
          <UnattendedActions scene={scene} page={page} />
        </Section>
        <div>
          <Section title="What to reach next">
            <NextSteps scene={scene} />
          </Section>
          <Section title="The past week">
            <PastWeek changes={account.week} />
          </Section>
        </div>
      </div>
    </section>
  );
}
