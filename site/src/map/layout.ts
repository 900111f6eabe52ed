// Where each capability's box goes: a column for each era, and in it a row for each capability.
import type { ChartNode } from "../api.gen";
import type { Graph } from "../graph";

export const boxSize = { width: 120, height: 54 };
export const boxPadding = 9;
export const columnGap = 38;
export const rowGap = 20;
export const headingHeight = 38;
const margin = { left: 24, right: 24, top: 12, bottom: 18 };

/** A capability's place in the grid, and the top left corner of its box. */
export interface Cell {
  node: ChartNode;
  column: number;
  row: number;
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  /** Keyed by the capability's id. */
  cells: Map<string, Cell>;
}

export function columnX(column: number) {
  return margin.left + column * (boxSize.width + columnGap);
}

export function rowY(row: number) {
  return headingHeight + margin.top + row * (boxSize.height + rowGap);
}

export function layOut(graph: Graph): Layout {
  const cells = new Map<string, Cell>();
  const rowCounts = graph.chart.eras.map(() => 0);
  for (const node of graph.capabilities) {
    const column = node.era - 1;
    const row = rowCounts[column] ?? 0;
    rowCounts[column] = row + 1;
    cells.set(node.id, { node, column, row, x: columnX(column), y: rowY(row) });
  }
  return {
    width: columnX(rowCounts.length) - columnGap + margin.right,
    height: rowY(Math.max(...rowCounts)) - rowGap + margin.bottom,
    cells,
  };
}
