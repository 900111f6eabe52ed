import type { Graph } from "./graph";
import { ViewHeader } from "./ViewParts";

/** What every view lacks, because the database or a log could not be read. */
export function Warnings({ graph }: { graph: Graph }) {
  const warnings = graph.page?.warnings ?? [];
  if (warnings.length === 0) return null;
  return (
    <div class="warnings" role="alert">
      {warnings.map((warning) => (
        <p key={warning} class="trouble">
          {graph.abbreviateHome(warning)}
        </p>
      ))}
    </div>
  );
}

/** Takes the place of a view whose records could not be read, which would otherwise say that there are none. */
export function UnreadView({ name }: { name: string }) {
  return (
    <section class="view">
      <ViewHeader sampleLabel={false} title={`${name} cannot be shown until Ambit can read its database.`} />
    </section>
  );
}
