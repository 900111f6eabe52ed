import { type Cell, columnGap, columnX, rowGap, rowY } from "./layout";

const widestLane = 6;

/** A stretch along a corridor, in rows or columns. */
interface Span {
  start: number;
  end: number;
}

/**
 * The gap between two columns or two rows of boxes. The wires from one source share a lane in it, and two sources
 * share a lane only where their spans do not meet. Wires may therefore cross, but never run on top of each other.
 */
export class Corridor {
  private readonly spans = new Map<Cell, Span>();
  /** The sources in each lane. */
  private lanes?: Cell[][];

  constructor(
    private readonly centre: number,
    private readonly width: number,
  ) {}

  get sourceCount() {
    return this.spans.size;
  }

  /** Extends the span of `source` to cover two positions along the corridor. */
  reserve(source: Cell, from: number, to: number) {
    const span = this.spans.get(source) ?? { start: from, end: from };
    this.spans.set(source, { start: Math.min(span.start, from, to), end: Math.max(span.end, from, to) });
  }

  /** The coordinate of the lane of `source`. The first call fixes the lanes, so reserve every span before it. */
  laneOf(source: Cell) {
    this.lanes ??= this.assignLanes();
    const lane = this.lanes.findIndex((sources) => sources.includes(source));
    const middleLane = (this.lanes.length - 1) / 2;
    const laneWidth = Math.min(widestLane, this.width / this.lanes.length);
    return this.centre + (lane - middleLane) * laneWidth;
  }

  private assignLanes() {
    const lanes: Cell[][] = [];
    for (const [source, span] of this.spans) {
      const freeLane = lanes.find((others) => !others.some((other) => this.overlaps(other, span)));
      if (freeLane) {
        freeLane.push(source);
      } else {
        lanes.push([source]);
      }
    }
    return lanes;
  }

  private overlaps(source: Cell, span: Span) {
    const reserved = this.spans.get(source);
    return reserved !== undefined && reserved.end >= span.start && reserved.start <= span.end;
  }
}

/** The corridors of the whole grid. Each is created when it is first used. */
export class Corridors {
  private readonly vertical: Corridor[] = [];
  private readonly horizontal: Corridor[] = [];

  /** This corridor is narrower than the gap and off its centre, to leave room for the arrowheads. */
  leftOf(column: number) {
    // The first column has only the map's margin beside it.
    const gap = Math.min(columnGap, columnX(column));
    this.vertical[column] ??= new Corridor(columnX(column) - gap / 2 - 2, gap - 14);
    return this.vertical[column];
  }

  above(row: number) {
    this.horizontal[row] ??= new Corridor(rowY(row) - rowGap / 2, rowGap - 6);
    return this.horizontal[row];
  }
}
