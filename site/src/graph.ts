import type { CapabilityDetail, Chart, ChartNode, EdgeKind, Entry, Page } from "./api.gen";

/** The map that the Go core computed, indexed for look-up. A shared snapshot has a `chart` and no `page`. */
export class Graph {
  readonly capabilities: ChartNode[];
  /** The ids of the reached capabilities that require a failing one. */
  readonly heldUp = new Set<string>();
  /** The ids of the entries and capabilities that are configured, but only in files that an agent rejects. */
  readonly notLoaded: Set<string>;
  private readonly nodesById: Map<string, ChartNode>;
  private readonly detailsById: Map<string, CapabilityDetail>;
  private readonly entriesById: Map<string, Entry>;
  /** The nodes at the other end of a node's edges, keyed by "KIND from ID" and "KIND to ID". */
  private readonly neighbours = new Map<string, ChartNode[]>();

  constructor(
    readonly chart: Chart,
    readonly page?: Page,
  ) {
    this.capabilities = chart.nodes.filter((node) => node.kind === "combo");
    this.nodesById = indexById(chart.nodes);
    this.detailsById = indexById(page?.details ?? []);
    this.entriesById = indexById(page?.setup.entries ?? []);
    const rejected = page ? [...page.rejected.entries, ...page.rejected.stops] : [];
    this.notLoaded = new Set(rejected.map(({ id }) => id));
    for (const fault of page?.faults ?? []) {
      for (const { id } of fault.held) this.heldUp.add(id);
    }
    for (const { from, to, kind } of chart.edges) {
      this.addNeighbour(`${kind} from ${from}`, to);
      this.addNeighbour(`${kind} to ${to}`, from);
    }
  }

  private addNeighbour(key: string, id: string) {
    const node = this.nodesById.get(id);
    if (!node) return;
    const nodes = this.neighbours.get(key) ?? [];
    nodes.push(node);
    this.neighbours.set(key, nodes);
  }

  node(id?: string) {
    return this.nodesById.get(id ?? "");
  }

  /** The nodes with these ids. An unknown id is skipped. */
  nodes(ids: string[]) {
    return ids.flatMap((id) => this.nodesById.get(id) ?? []);
  }

  detail(id: string) {
    return this.detailsById.get(id);
  }

  entry(id: string) {
    return this.entriesById.get(id);
  }

  runtimeName(id: string) {
    return this.page?.setup.runtimes.find((runtime) => runtime.id === id)?.name ?? id;
  }

  /** The nodes at the end of the edges of these kinds that start at `id`. */
  targets(id: string, ...kinds: EdgeKind[]) {
    return kinds.flatMap((kind) => this.neighbours.get(`${kind} from ${id}`) ?? []);
  }

  /** The nodes at the start of the edges of these kinds that end at `id`. */
  sources(id: string, ...kinds: EdgeKind[]) {
    return kinds.flatMap((kind) => this.neighbours.get(`${kind} to ${id}`) ?? []);
  }

  /** Writes the home folder as "~" in each word of `text` that starts with it. */
  abbreviateHome(text: string) {
    const home = this.page?.home ?? "";
    if (home.length <= 1) return text;
    // The added space lets the first word match like any other.
    const padded = ` ${text}`;
    const abbreviated = padded.replaceAll(` ${home}/`, " ~/");
    // Nobody knows the folders of Windows programs by a "~".
    return abbreviated.replaceAll(" ~/AppData/", ` ${home}/AppData/`).slice(1);
  }
}

function indexById<Item extends { id: string }>(items: Item[]) {
  return new Map(items.map((item) => [item.id, item]));
}
