import type { Report } from "../api.gen";
import { runsAnyCommand, runsUnasked } from "../permissions/outcomes";
import { countOf, joinPresent, listNames } from "../words";

/** Whether the files gave anything to map. */
export function hasMap({ page }: Report) {
  return page.setup.entries.length > 0;
}

/** Whether some config could be any agent's, or no agent is known at all. */
export function hasUnknownAgent({ files, page }: Report) {
  return page.setup.runtimes.length === 0 || files.some(({ use, runtime }) => use === "config" && !runtime);
}

/** The report's title: what is wrong, and what runs unasked. */
export function describeReport(report: Report) {
  const { problems } = report.page.setup;
  if (!hasMap(report)) {
    return problems.length > 0 ? "Nothing could be read, so there is no map yet." : "Now add an agent’s config.";
  }
  const { runtimes } = report.page.permissions;
  const unbounded = runtimes.filter(runsAnyCommand);
  const unasked = new Set(runtimes.flatMap(({ calls }) => calls.filter(runsUnasked).map(({ id }) => id)));
  const freedom =
    unbounded.length > 0
      ? `Any command runs unasked in ${listNames(unbounded)}.`
      : unasked.size > 0 && `${countOf(unasked.size, "kind")} of call ${unasked.size > 1 ? "run" : "runs"} unasked.`;
  const broken = problems.length > 0 ? `${countOf(problems.length, "problem")} to fix.` : "Ambit found no problem.";
  return joinPresent([broken, freedom, hasUnknownAgent(report) && "Choose the agent to learn more."], " ");
}
