import type { Page, Report } from "../api.gen";
import { runsUnasked } from "../permissions/outcomes";
import { countOf, joinPresent, listNames } from "../words";

/** Whether the files gave anything to map. */
export function hasMap({ page }: Report) {
  return page.setup.entries.length > 0;
}

/** Whether some config could be any agent's, or no agent is known at all. */
export function hasUnknownAgent({ files, page }: Report) {
  return page.setup.runtimes.length === 0 || files.some(({ use, runtime }) => use === "config" && !runtime);
}

function describeUnasked({ permissions, chart }: Page) {
  const { runtimes } = permissions;
  const unbounded = runtimes.filter((runtime) => runtime.runs_any_command);
  if (unbounded.length > 0) return `Any command runs unasked in ${listNames(unbounded)}.`;
  const kinds = new Set(runtimes.flatMap(({ calls }) => calls.filter(runsUnasked).map(({ id }) => id)));
  if (kinds.size === 0) return "";
  const where = chart.in ? ` in ${listNames(runtimes)}` : "";
  return `${countOf(kinds.size, "kind")} of call ${kinds.size > 1 ? "run" : "runs"} unasked${where}.`;
}

/** The report's title: what is wrong, and what runs unasked. */
export function describeReport(report: Report) {
  const problems = report.problems.filter(({ severity }) => severity !== "note");
  if (!hasMap(report)) {
    return problems.length > 0 ? "Nothing could be read, so there is no map yet." : "Now add an agent’s config.";
  }
  const broken = problems.length > 0 ? `${countOf(problems.length, "problem")} to fix.` : "Ambit found no problem.";
  const request = hasUnknownAgent(report) && "Choose the agent to learn more.";
  return joinPresent([broken, describeUnasked(report.page), request], " ");
}
