// The sentence above the map, which states the most important finding about what is shown.
import { formatMinutes } from "../amounts";
import type { ChartNode, Fault, Page, Ref, TimelinePoint } from "../api.gen";
import { evidenceFor } from "../evidence";
import type { Graph } from "../graph";
import { moveKinds, type Scene } from "../scene";
import {
  describeGains,
  formatDateTime,
  joinPresent,
  kindName,
  listNames,
  listWords,
  noConfigFound,
  withShownNames,
} from "../words";

export interface Finding {
  text: string;
  /** The capabilities that the text is about. */
  about: Ref[];
}

export function mainFinding({ graph, selected, simulation, moment, lens }: Scene): Finding {
  if (lens) return { text: lens.headline(graph), about: [] };
  if (moment) return describeChange(graph, moment);
  if (selected && simulation === "outage") return { text: describeOutage(graph, selected), about: [] };
  if (selected && simulation === "unlock") {
    const gains = describeGains(graph, selected) || "opens no other capability";
    return { text: `Adding ${selected.name} ${gains}.`, about: [] };
  }
  return describeSetup(graph);
}

/** An entry by its kind and name, as in "the github server". One that is gone has only its id left. */
function describeEntry(graph: Graph, id: string) {
  const [kind = "", ...rest] = id.split(":");
  const name = graph.node(id)?.name ?? rest.join(":");
  return `the ${name} ${kindName(kind)}`;
}

function describeChange(graph: Graph, { change }: TimelinePoint): Finding {
  const describeEntries = (verb: string, ids: string[]) => {
    // A server says more about a change than the models and skills that came with it.
    const serversFirst = ids.toSorted((a, b) => Number(b.startsWith("mcp:")) - Number(a.startsWith("mcp:")));
    const entries = serversFirst.map((id) => describeEntry(graph, id));
    return ids.length > 0 && `${verb} ${listWords(entries, 2)}`;
  };
  const moves = moveKinds.map((kind) => change[kind].length > 0 && `${listNames(change[kind], 2)} ${kind}`);
  const parts = [describeEntries("added", change.added), describeEntries("removed", change.removed), ...moves];
  return {
    text: `${formatDateTime(change.at)}: ${joinPresent(parts, "; ") || "Ambit began recording this setup"}.`,
    about: moveKinds.flatMap((kind) => change[kind]),
  };
}

/** "A does not work" or "A and B do not work". */
function doNotWork(capabilities: Ref[]) {
  return `${listNames(capabilities)} ${capabilities.length === 1 ? "does" : "do"} not work`;
}

function describeOutage(graph: Graph, subject: ChartNode) {
  if (subject.lifecycle === "broken" || graph.heldUp.has(subject.id)) {
    const faults = graph.page?.faults.filter(({ id }) => id === subject.id) ?? [];
    const affected = affectedBy(faults);
    if (affected.length > 0) return `${subject.name} is failing already, so ${doNotWork(affected)} now.`;
    return `${subject.name} does not work as it is, so nothing more stops without it.`;
  }
  const stopped = graph.targets(subject.id, "stops").filter((node) => node !== subject);
  const without = `Without ${subject.name}`;
  if (stopped.length > 1) return `${without}, ${stopped.length} capabilities stop: ${listNames(stopped, 1)}.`;
  if (stopped.length === 1) return `${without}, ${listNames(stopped)} stops.`;
  if (subject.kind === "combo") return `${without}, nothing else stops.`;
  return `${without}, nothing stops.`;
}

/** What is broken if anything is, and otherwise the best next step. */
function describeSetup(graph: Graph): Finding {
  const { page } = graph;
  if (page?.setup.entries.length === 0) return { text: noConfigFound, about: [] };
  const broken = page ? [...describeRejected(graph, page), ...describeFaults(graph, page.faults)] : [];
  if (broken.length > 0) {
    return { text: broken.map(({ text }) => text).join(" "), about: broken.flatMap(({ about }) => about) };
  }

  // A snapshot knows which capabilities are failing, but not why.
  const failing = graph.capabilities.filter((node) => node.state === "reached" && node.lifecycle === "broken");
  if (failing.length > 0) {
    return { text: `${listNames(failing)} ${failing.length > 1 ? "are" : "is"} failing.`, about: failing };
  }

  const best = graph.node(graph.chart.best[0]);
  if (!best) return { text: "Ambit has no next step to suggest.", about: [] };
  return { text: describeBestStep(graph, best), about: [best] };
}

function describeRejected(graph: Graph, { rejected, setup }: Page): Finding[] {
  if (rejected.problems.length === 0) return [];
  const causes = rejected.runtimes.map(({ name }) => `${name} does not start`);
  for (const file of rejected.files) {
    const owner = setup.runtimes.find(({ files }) => files.includes(file));
    causes.push(`${owner?.name ?? "An agent"} rejects ${withShownNames(graph.abbreviateHome(file))}`);
  }
  // Tool Protocol only says that there are servers, so it goes last.
  const stops = rejected.stops.toSorted(
    (a, b) => Number(a.id === "combo:tool-protocol") - Number(b.id === "combo:tool-protocol"),
  );
  const consequence = stops.length > 0 ? `, so ${doNotWork(stops)}` : "";
  return [{ text: `${listWords(causes)}${consequence}.`, about: stops }];
}

/** The capabilities that do not work because of some failed checks, other than those that were checked. */
function affectedBy(faults: Fault[]) {
  const all = faults.flatMap((fault) => [...fault.failing, ...fault.held]);
  const distinct = new Map(all.map((capability) => [capability.id, capability]));
  return [...distinct.values()].filter(({ id }) => !faults.some((fault) => fault.id === id));
}

/** "The a and b servers" where the failed checks are all of one kind of entry, and otherwise just their names. */
function describeSubjects(graph: Graph, faults: Fault[]) {
  const [kind, ...otherKinds] = new Set(faults.map(({ id }) => graph.node(id)?.kind));
  const names = listNames(faults, 4);
  if (kind === undefined || kind === "combo" || otherKinds.length > 0) return names;
  return `The ${names} ${kindName(kind)}${faults.length > 1 ? "s" : ""}`;
}

function describeFaults(graph: Graph, faults: Fault[]): Finding[] {
  if (faults.length === 0) return [];
  const failed = `${describeSubjects(graph, faults)} failed ${faults.length > 1 ? "their checks" : "its check"}`;
  const affected = affectedBy(faults);
  const text = affected.length > 0 ? `${failed}, so ${doNotWork(affected)}.` : `${failed}.`;
  return [{ text, about: [...faults.filter(({ id }) => graph.node(id)?.kind === "combo"), ...affected] }];
}

function describeBestStep(graph: Graph, step: ChartNode) {
  const minutes = graph.detail(step.id)?.minutes;
  const title = minutes ? `${step.name}, ${formatMinutes(minutes)}` : step.name;
  const [evidence] = evidenceFor(graph, step.id);
  if (evidence) return `Best next step: ${title}. ${evidence}`;
  const gains = describeGains(graph, step);
  return gains ? `Best next step: ${title}. It ${gains}.` : `Best next step: ${title}.`;
}
