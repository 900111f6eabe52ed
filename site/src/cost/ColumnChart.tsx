import { addUp } from "../amounts";
import { formatDay } from "../words";
import { seriesFill } from "./textures";

export interface Column {
  day: string;
  /** A value for each series, stacked from the bottom. */
  values: number[];
  tooltip: string;
  /** True if the values leave something out. The column is then marked with a "?". */
  isPartial?: boolean;
}

const plotHeight = 170;
const dateAxisHeight = 22;
const maxTickSteps = 4;
/** The axis spans at least this much, so that no step of a cost axis is finer than a cent. */
const smallestAxis = 0.01 * maxTickSteps;
/** The share of a day's width that its bar fills, and the share that is empty on each side. */
const barWidth = 0.72;
const barMargin = 0.14;

/** Round values, evenly spaced from zero, of which the last is at least `largest`. */
function axisTicks(largest: number) {
  const magnitude = 10 ** Math.floor(Math.log10(largest / maxTickSteps));
  const factor = [1, 2, 5].find((candidate) => largest / (candidate * magnitude) <= maxTickSteps) ?? 10;
  const step = magnitude * factor;
  const stepCount = Math.ceil(largest / step);
  return Array.from({ length: stepCount + 1 }, (_, i) => i * step);
}

/** One day a week has its date under it. The latest is the fourth from the end, so that its text is not cut off. */
function hasDateLabel(index: number, columnCount: number) {
  return (columnCount - index) % 7 === 4;
}

interface Props {
  title: string;
  columns: Column[];
  formatTick: (value: number) => string;
}

/** A stacked column for each day. Widths are percentages, so the chart fits any screen and its text keeps its size. */
export function ColumnChart({ title, columns, formatTick }: Props) {
  const totals = columns.map(({ values }) => addUp(values));
  const ticks = axisTicks(Math.max(smallestAxis, ...totals));
  const axisTop = Math.max(...ticks);
  const toY = (value: number) => plotHeight * (1 - value / axisTop);
  const toX = (days: number) => `${(100 * days) / columns.length}%`;

  const drawBar = (index: number, values: number[]) =>
    values.map((value, series) => {
      if (value <= 0) return null;
      const top = toY(addUp(values.slice(0, series + 1)));
      const height = plotHeight - toY(value);
      return (
        <rect
          key={series}
          x={toX(index + barMargin)}
          y={top}
          width={toX(barWidth)}
          height={height}
          fill={seriesFill(series)}
        />
      );
    });

  return (
    <figure class="chart">
      <figcaption>{title}</figcaption>
      <svg role="img" aria-label={`${title}. The table “By day” has the figures.`} height={plotHeight + dateAxisHeight}>
        {ticks.map((tick) => (
          <g key={tick} class="tick">
            <line x2="100%" y1={toY(tick)} y2={toY(tick)} />
            <text x={-8} y={toY(tick) + 4}>
              {formatTick(tick)}
            </text>
          </g>
        ))}
        {columns.map(({ day, values, tooltip, isPartial }, i) => (
          <g key={day} class="column">
            <title>{tooltip}</title>
            <rect class="lane" x={toX(i)} width={toX(1)} height={plotHeight} />
            {drawBar(i, values)}
            {isPartial && (
              <text class="partial" x={toX(i + 0.5)} y={toY(addUp(values)) - 4}>
                ?
              </text>
            )}
            {hasDateLabel(i, columns.length) && (
              <text x={toX(i + 0.5)} y={plotHeight + 17}>
                {formatDay(day)}
              </text>
            )}
          </g>
        ))}
      </svg>
    </figure>
  );
}
