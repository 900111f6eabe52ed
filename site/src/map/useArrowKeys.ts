import type { RefObject } from "preact";
import type { Scene } from "../scene";
import { useKeys } from "../useKeys";
import { findBox } from "./findBox";
import type { Cell } from "./layout";

type Direction = "left" | "right" | "up" | "down";

function liesInDirection(cell: Cell, start: Cell, direction: Direction) {
  switch (direction) {
    case "left":
      return cell.column < start.column;
    case "right":
      return cell.column > start.column;
    case "up":
      return cell.column === start.column && cell.row < start.row;
    case "down":
      return cell.column === start.column && cell.row > start.row;
  }
}

/** The cell in the nearest column, and then the nearest row, in a direction. It is `start` if there is none. */
function nearestCell(cells: Cell[], start: Cell, direction: Direction) {
  const columnsAway = (cell: Cell) => Math.abs(cell.column - start.column);
  const rowsAway = (cell: Cell) => Math.abs(cell.row - start.row);
  const candidates = cells.filter((cell) => liesInDirection(cell, start, direction));
  candidates.sort((a, b) => columnsAway(a) - columnsAway(b) || rowsAway(a) - rowsAway(b));
  return candidates[0] ?? start;
}

/** Moves the selection among `cells` with the arrow keys, starting from `current`. */
export function useArrowKeys(scene: Scene, svg: RefObject<SVGSVGElement | null>, cells: Cell[], current?: Cell) {
  const hasSelection = scene.selected !== undefined;

  function move({ target }: KeyboardEvent, direction: Direction) {
    const mapHasFocus = target instanceof Node && svg.current?.contains(target);
    const noControlHasFocus = target === document.body || target === document.getElementById("selection");
    // With nothing selected and the focus off the map, up and down are left to scroll the page.
    const isHorizontal = direction === "left" || direction === "right";
    const isForMap = mapHasFocus || (noControlHasFocus && (hasSelection || isHorizontal));
    if (!current || !isForMap) return false;

    // The first key from outside the map selects the current cell, and does not move past it.
    const next = hasSelection || mapHasFocus ? nearestCell(cells, current, direction) : current;
    scene.select(next.node.id, { replace: hasSelection });
    findBox(next.node.id)?.focus({ preventScroll: true });
    return true;
  }

  useKeys({
    ArrowLeft: (event) => move(event, "left"),
    ArrowRight: (event) => move(event, "right"),
    ArrowUp: (event) => move(event, "up"),
    ArrowDown: (event) => move(event, "down"),
  });
}
