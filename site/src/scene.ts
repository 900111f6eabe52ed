import type { ChartNode, EdgeKind, State, TimelinePoint } from "./api.gen";
import type { Graph } from "./graph";
import { type Lens, lenses } from "./lenses";
import { hrefFor, type Navigate, type Route } from "./route";

/** "outage" shows the map without the selected node, and "unlock" shows it with that node added. */
export type Simulation = "outage" | "unlock";

/** What a simulation does to a capability. */
export type Effect = Extract<EdgeKind, "stops" | "weakens" | "sets-back" | "reaches" | "opens">;

export const effectNames: Record<Effect, string> = {
  stops: "stops",
  weakens: "loses a provider",
  "sets-back": "never set up",
  reaches: "is reached",
  opens: "opens",
};

export const simulationEffects: Record<Simulation, Effect[]> = {
  outage: ["stops", "weakens", "sets-back"],
  unlock: ["reaches", "opens"],
};

/** The kinds of change that the timeline shows for a capability. */
export const moveKinds = ["acquired", "emerged", "lost", "revised"] as const;

/** The simulation that can be run on a node. A blocked node has none. */
export function simulationFor(node: ChartNode): Simulation | undefined {
  if (node.state === "reached") return "outage";
  if (node.state === "next") return "unlock";
  return undefined;
}

/** The graph together with the route: what is selected, simulated and in focus. Every view draws from a Scene. */
export class Scene {
  readonly selected?: ChartNode;
  /** The point of the timeline that is shown in place of the present. */
  readonly moment?: TimelinePoint;
  readonly lens?: Lens;
  readonly simulation?: Simulation;
  /** The simulation's effect on each capability that it changes, by id. */
  readonly effects = new Map<string, Effect>();
  /** While focus is on, the ids of the only nodes that are shown. */
  readonly focusedIds?: Set<string>;

  constructor(
    readonly graph: Graph,
    readonly route: Route,
    readonly navigate: Navigate,
  ) {
    this.moment = graph.page?.timeline.findLast(({ change }) => change.at === route.at);
    // A past moment has no selection and no lens, because their data describes the present.
    if (this.moment) return;
    if (graph.page && !route.sim) this.lens = lenses.find(({ id }) => id === route.lens);

    this.selected = graph.node(route.node);
    if (!this.selected) return;
    const simulation = simulationFor(this.selected);
    if (simulation && simulation === route.sim) {
      this.simulation = simulation;
      this.effects = simulate(graph, this.selected, simulation);
    }
    if (["1", "2", "3"].includes(route.focus ?? "")) {
      this.focusedIds = this.idsWithin(this.selected, Number(route.focus));
    }
  }

  /** What a node needs, and what depends on it. */
  neighbours(id: string) {
    const dependents = this.graph.targets(id, "requires", "optional", "provides", "brings", "authenticates");
    const prerequisites = this.graph.sources(id, "requires", "optional");
    return [...dependents, ...prerequisites];
  }

  private idsWithin(start: ChartNode, hops: number) {
    const ids = new Set([start.id]);
    for (let hop = 0; hop < hops; hop++) {
      const neighbours = [...ids].flatMap((id) => this.neighbours(id));
      for (const node of neighbours) ids.add(node.id);
    }
    return ids;
  }

  /** False for a node that focus hides. */
  isShown(id: string) {
    return this.focusedIds?.has(id) ?? true;
  }

  /** A capability's state at the moment that is shown. */
  stateOf(node: ChartNode): State {
    if (!this.moment) return node.state;
    if (this.moment.reached.includes(node.id)) return "reached";
    if (this.moment.next.includes(node.id)) return "next";
    return "blocked";
  }

  /** The link to a route. It keeps the agent that the page is narrowed to. */
  hrefTo(route: Route) {
    return hrefFor({ in: this.route.in, ...route });
  }

  /** Goes to the map of the present, with a node selected. */
  select(id: string, { simulation, replace = false }: { simulation?: Simulation; replace?: boolean } = {}) {
    this.navigate({ ...plainMap, node: id, sim: simulation ?? "" }, { replace });
  }

  /** Goes to the map of the present, with nothing selected. */
  clearSelection() {
    this.navigate({ ...plainMap, focus: "" });
  }
}

/** The change of route that returns to the map of the present. It keeps the lens and the focus. */
const plainMap: Route = { view: "", section: "", q: "", node: "", sim: "", at: "", tour: "" };

function simulate(graph: Graph, subject: ChartNode, simulation: Simulation) {
  const effects = new Map<string, Effect>();
  for (const effect of simulationEffects[simulation]) {
    for (const node of graph.targets(subject.id, effect)) effects.set(node.id, effect);
  }
  if (subject.kind === "combo") effects.set(subject.id, simulation === "unlock" ? "reaches" : "stops");
  return effects;
}
