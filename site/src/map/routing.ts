// Routes a wire from each prerequisite to the capability that needs it. A wire leaves its source low down, enters its
// target higher up on the left, and runs only in the gaps between the boxes.
import type { ChartNode } from "../api.gen";
import type { Graph } from "../graph";
import { Corridors } from "./corridor";
import { boxSize, type Cell } from "./layout";

export interface Wire {
  from: string;
  to: string;
  optional: boolean;
  /** SVG path data. */
  path: string;
}

type WireKind = "requires" | "optional";
type Point = [x: number, y: number];

/** The corners of a wire. They can be computed only after every wire has reserved its spans. */
type PendingCorners = () => Point[];

/** The part of a box's left edge, measured from its top, over which each kind of wire enters. */
const entryBands: Record<WireKind, { top: number; height: number }> = {
  requires: { top: 8, height: 26 },
  optional: { top: 27, height: 10 },
};
const exitOffsetY = boxSize.height - 14;
const cornerRadius = 5;
const arrowhead = "m-4-3l4 3-4 3";

// Positions along a vertical corridor, in rows. They only need to be in the right order: the gap above a row comes
// before the entries of that row's box, and those come before its exit.
const gapPosition = (row: number) => row - 0.5;
const entryPosition = (target: Cell) => target.row - 0.1;
const exitPosition = (source: Cell) => source.row + 0.2;

let cache: { shape: string; wires: Wire[] } | undefined;

/** Returns every wire. Routing is the slowest part of a redraw, so the wires are kept until the tree changes shape. */
export function routeWires(graph: Graph, cells: Map<string, Cell>) {
  const shape = shapeOf(graph);
  if (cache?.shape === shape) return cache.wires;
  // Optional wires are drawn only for a selection, so they are routed apart and take no lanes from the others.
  const wires = [...routeKind(graph, cells, "requires"), ...routeKind(graph, cells, "optional")];
  cache = { shape, wires };
  return wires;
}

/** A text that holds everything on which the routes depend. */
function shapeOf(graph: Graph) {
  const capabilities = graph.capabilities.map(({ id, era }) => id + era);
  const edges = graph.chart.edges
    .filter(({ kind }) => kind === "requires" || kind === "optional")
    .map(({ from, kind, to }) => from + kind + to);
  return `${capabilities} ${edges}`;
}

function routeKind(graph: Graph, cells: Map<string, Cell>, kind: WireKind): Wire[] {
  const corridors = new Corridors();
  const cellsOf = (nodes: ChartNode[]) => nodes.flatMap(({ id }) => cells.get(id) ?? []);
  const planned: { source: Cell; target: Cell; corners: PendingCorners }[] = [];
  for (const source of cells.values()) {
    const gapRow = quieterGapRow(corridors, source);
    for (const target of cellsOf(graph.targets(source.node.id, kind))) {
      const allSources = cellsOf(graph.sources(target.node.id, kind));
      const entryY = target.y + entryBands[kind].top + entryOffset(source, allSources, kind);
      planned.push({ source, target, corners: planWire(corridors, { source, target, entryY, gapRow }) });
    }
  }
  return planned.map(({ source, target, corners }) => ({
    from: source.node.id,
    to: target.node.id,
    optional: kind === "optional",
    path: roundedPath(corners()) + arrowhead,
  }));
}

/** Chooses the gap above or below a box for its long wires, and returns the row that is under that gap. */
function quieterGapRow(corridors: Corridors, { row }: Cell) {
  const isQuieterAbove = row > 0 && corridors.above(row).sourceCount < corridors.above(row + 1).sourceCount;
  return isQuieterAbove ? row : row + 1;
}

/** Spreads the wires that enter one box evenly over their band, in the order of their sources from the top. */
function entryOffset(source: Cell, allSources: Cell[], kind: WireKind) {
  const ordered = allSources.toSorted((a, b) => a.row - b.row || b.column - a.column);
  return ((ordered.indexOf(source) + 0.5) * entryBands[kind].height) / ordered.length;
}

interface WireEnds {
  source: Cell;
  target: Cell;
  entryY: number;
  /** A wire that skips a column runs in the gap above this row. */
  gapRow: number;
}

/** Reserves the spans that one wire needs. */
function planWire(corridors: Corridors, { source, target, entryY, gapRow }: WireEnds): PendingCorners {
  const exitX = source.x + boxSize.width;
  const exitY = source.y + exitOffsetY;
  const entryCorridor = corridors.leftOf(target.column);
  const enterFrom = (y: number): Point[] => [
    [entryCorridor.laneOf(source), y],
    [entryCorridor.laneOf(source), entryY],
    [target.x - 1, entryY],
  ];

  if (target.column === source.column) {
    // The wire leaves by the left edge, below the wires that enter there.
    const leftExitY = exitY + 5;
    entryCorridor.reserve(source, exitPosition(source), entryPosition(target));
    return () => [[source.x, leftExitY], ...enterFrom(leftExitY)];
  }
  if (target.column === source.column + 1) {
    entryCorridor.reserve(source, exitPosition(source), entryPosition(target));
    return () => [[exitX, exitY], ...enterFrom(exitY)];
  }

  const exitCorridor = corridors.leftOf(source.column + 1);
  const rowCorridor = corridors.above(gapRow);
  exitCorridor.reserve(source, exitPosition(source), gapPosition(gapRow));
  rowCorridor.reserve(source, source.column + 1, target.column);
  entryCorridor.reserve(source, gapPosition(gapRow), entryPosition(target));
  return () => {
    const laneX = exitCorridor.laneOf(source);
    const laneY = rowCorridor.laneOf(source);
    return [[exitX, exitY], [laneX, exitY], [laneX, laneY], ...enterFrom(laneY)];
  };
}

/** The point at which the curve of a corner meets the straight line to a neighbouring corner. */
function curveEnd([x, y]: Point, [neighbourX, neighbourY]: Point): Point {
  const distance = Math.hypot(neighbourX - x, neighbourY - y);
  if (distance === 0) return [x, y];
  const share = Math.min(cornerRadius, distance / 2) / distance;
  return [x + (neighbourX - x) * share, y + (neighbourY - y) * share];
}

function roundedPath(corners: Point[]) {
  const segments = corners.map((corner, i) => {
    const previous = corners[i - 1];
    const next = corners[i + 1];
    if (!previous) return `M${corner}`;
    if (!next) return `L${corner}`;
    return `L${curveEnd(corner, previous)}Q${corner} ${curveEnd(corner, next)}`;
  });
  return segments.join("");
}
