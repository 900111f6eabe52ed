import { addUp, describeInterruptions, formatSeconds } from "./amounts";
import type { CapabilityModes, ChartNode, UseMode } from "./api.gen";
import type { Graph } from "./graph";
import { modeNames } from "./words";

/** How a lens draws one capability. */
export interface LensStyle {
  className: string;
  /** The line under the capability's name. */
  note: string;
}

/** A lens colours the capabilities by something other than their state. */
export interface Lens {
  id: string;
  name: string;
  /** The legend's label for each class name. */
  legend: Record<string, string>;
  /** A capability for which this returns nothing is faded. */
  styleOf: (graph: Graph, node: ChartNode) => LensStyle | undefined;
  headline: (graph: Graph) => string;
}

/** The interruptions that each capability has caused, with the longest total wait first. */
function interruptionsByCapability(graph: Graph) {
  const sources = graph.page?.account.attention.sources ?? [];
  const ids = new Set(sources.map(({ capability }) => capability));
  const totals = graph.nodes([...ids]).map((node) => {
    const matching = sources.filter(({ capability }) => capability === node.id);
    return {
      node,
      count: addUp(matching.map((source) => source.interruptions)),
      unanswered: addUp(matching.map((source) => source.unanswered)),
      seconds: addUp(matching.map((source) => source.seconds)),
    };
  });
  return totals.sort((a, b) => b.seconds - a.seconds || b.count - a.count);
}

const attentionLens: Lens = {
  id: "attention",
  name: "Attention",
  legend: { "interrupts-most": "interrupts most", interrupts: "interrupts" },
  styleOf(graph, node) {
    const ranking = interruptionsByCapability(graph);
    const total = ranking.find((candidate) => candidate.node === node);
    if (!total) return undefined;
    const hasDuration = total.count > total.unanswered;
    return {
      className: total === ranking[0] ? "interrupts-most" : "interrupts",
      note: hasDuration ? `${total.count}×, ${formatSeconds(total.seconds)}` : `${total.count}×`,
    };
  },
  headline(graph) {
    const attention = graph.page?.account.attention;
    if (!attention) return "";
    if (attention.missing) return `${attention.missing} Next: “${attention.start}”.`;
    const summary = `${describeInterruptions(attention)}.`;
    const [worst] = interruptionsByCapability(graph);
    return worst ? `${summary} ${worst.node.name} interrupts most.` : summary;
  },
};

/** How many of some actions get further in an agent than their mode allows. */
function countLooser(actions: UseMode[]) {
  return actions.filter((action) => action.looser_in.length > 0).length;
}

function authorityNote({ mode, actions }: CapabilityModes) {
  const forbidden = actions.filter((action) => action.mode === "forbidden").length;
  if (forbidden === 0 || mode === "forbidden") return modeNames[mode];
  // "unattended" would not fit in the box beside the count.
  const verb = mode === "confirm" ? "asks" : "runs";
  return `${verb}, ${forbidden} forbidden`;
}

const authorityLens: Lens = {
  id: "authority",
  name: "Authority",
  legend: { ...modeNames, looser: "looser than granted" },
  styleOf(graph, node) {
    const authority = graph.detail(node.id)?.authority;
    if (!authority || node.state !== "reached") return undefined;
    const looser = countLooser(authority.actions);
    if (looser > 0) return { className: "looser", note: `${looser} looser` };
    return { className: authority.mode, note: authorityNote(authority) };
  },
  headline(graph) {
    const { autonomous, confirm, forbidden } = graph.page?.modes ?? {};
    const granted = `As granted, ${autonomous} actions run unattended, ${confirm} ask, and ${forbidden} are forbidden.`;
    const reached = graph.capabilities.filter((node) => node.state === "reached");
    const looser = countLooser(reached.flatMap((node) => graph.detail(node.id)?.authority.actions ?? []));
    return looser > 0 ? `${granted} Your agents let ${looser} get further.` : granted;
  },
};

export const lenses = [attentionLens, authorityLens];
