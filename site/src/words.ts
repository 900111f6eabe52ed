// Names, lists, dates and short phrases that several views share.
import type { ChartNode, Lifecycle, Mode, Problem, State } from "./api.gen";
import type { Graph } from "./graph";

export const stateNames: Record<State, string> = {
  reached: "reached",
  next: "next step",
  blocked: "blocked",
};

export const modeNames: Record<Mode, string> = {
  autonomous: "unattended",
  confirm: "asks",
  forbidden: "forbidden",
};

/** The state of what is configured only in a file that its agent rejects. */
export const notLoadedName = "not loaded";

export const noConfigFound = "No agent config was found. “ambit where” lists the places that Ambit reads.";

export interface CheckBadge {
  name: string;
  sign: string;
  /** The sign as an SVG path, which looks the same in any font. */
  path: string;
}

/** The badge that a capability gets for the result of its check. */
export const checkBadges: Partial<Record<Lifecycle, CheckBadge>> = {
  verified: { name: "proven", sign: "✓", path: "M-3,0.200l2.200,2.300 3.800-4.800" },
  broken: { name: "failing", sign: "!", path: "M0-3.500v3.700M0,3.300v0.100" },
};

/** Joins the parts that are not empty, false, 0 or undefined. */
export function joinPresent(parts: (string | number | false | undefined)[], separator: string) {
  return parts.filter(Boolean).join(separator);
}

/** A number with its noun: "1 entry", "2 entries". */
export function countOf(count: number, noun: string) {
  if (count === 1) return `1 ${noun}`;
  return `${count} ${noun.replace(/y$/, "ie")}s`;
}

/** "A, B and C". After `limit` words comes "and 2 more", but never "and 1 more". */
export function listWords(words: string[], limit = 3) {
  let shown = words;
  if (words.length > limit + 1) shown = [...words.slice(0, limit), `${words.length - limit} more`];
  if (shown.length < 2) return shown.join("");
  return `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

export function listNames(items: { name: string }[], limit?: number) {
  const names = items.map(({ name }) => name);
  return listWords(names, limit);
}

export function kindName(kind: string) {
  if (kind === "mcp") return "server";
  if (kind === "combo") return "capability";
  return kind;
}

/** A capability is reached, a next step or blocked. Any other node is on or off. */
function stateName(node: ChartNode) {
  if (node.kind === "combo") return stateNames[node.state];
  return node.state === "reached" ? "on" : "off";
}

/** A node's state, and the result of its check if it is reached: "on, failing". */
export function describeState(graph: Graph, node: ChartNode) {
  if (node.state !== "reached") return stateName(node);
  if (graph.notLoaded.has(node.id)) return notLoadedName;
  const checkResult = node.lifecycle === "recovering" ? "recovering" : checkBadges[node.lifecycle]?.name;
  return joinPresent([stateName(node), checkResult], ", ");
}

/** What else a next step gives, as the end of a sentence: "also reaches A, and opens B". Empty if nothing. */
export function describeGains(graph: Graph, step: ChartNode) {
  const reached = graph.targets(step.id, "reaches");
  const opened = graph.targets(step.id, "opens");
  const phrases: string[] = [];
  if (reached.length > 0) phrases.push(`also reaches ${listNames(reached)}`);
  if (opened.length > 0) phrases.push(`opens ${listNames(opened)}`);
  return phrases.join(", and ");
}

export function formatDateTime(timestamp: string) {
  return new Date(timestamp).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}

/** Writes a date such as "2026-03-02", which is in no time zone, as "2 Mar". */
export function formatDay(date: string) {
  return new Date(date).toLocaleDateString("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
}

/** "file:line:column", without the parts that are not known. */
export function formatPosition({ file, line, column }: Pick<Problem, "file" | "line" | "column">) {
  return joinPresent([file, line, column], ":");
}

export function errorMessage(thrown: unknown) {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** What the page calls a file of the report. The core calls a paste "(pasted)" or "(pasted 2)". */
export function shownName(file: string) {
  return file.replace(/^\(pasted( \d+)?\)$/, "Pasted text$1");
}

/** Rewrites each paste that a sentence of the core's names: "(pasted):4" as "line 4 of the pasted text". */
export function withShownNames(sentence: string) {
  return sentence.replace(/\(pasted( \d+)?\)(?::(\d+))?/g, (_, number?: string, line?: string) => {
    const name = number ? `pasted text${number}` : "the pasted text";
    return line ? `line ${line} of ${name}` : name;
  });
}
