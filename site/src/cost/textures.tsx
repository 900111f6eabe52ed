// Each series of a chart has a texture as well as a colour, so that the series can be told apart without colour.

/** The SVG path that is drawn over each series' colour, in a tile of 6 by 6. */
const texturePaths = [
  "", // plain
  "M-1,1l2-2M0,6l6-6M5,7l2-2", // rising stripes
  "M3,2.500v1", // dots
  "M0,3h6", // horizontal stripes
  "M-1,5l2,2M0,0l6,6M5-1l2,2", // falling stripes
];

/** The fill of a series. When the textures run out, the remaining series share the last one. */
export function seriesFill(series: number) {
  return `url(#series-${Math.min(series, texturePaths.length - 1)})`;
}

/** Defines the patterns that seriesFill refers to. */
export function SeriesPatterns() {
  return (
    <svg class="textures" aria-hidden="true">
      {texturePaths.map((path, i) => (
        <pattern key={path} id={`series-${i}`} width={6} height={6} patternUnits="userSpaceOnUse">
          <rect width={6} height={6} />
          {path && <path d={path} />}
        </pattern>
      ))}
    </svg>
  );
}

export function SeriesSwatch({ series }: { series: number }) {
  return (
    <svg class="swatch" aria-hidden="true">
      <rect width="100%" height="100%" rx={3} fill={seriesFill(series)} />
    </svg>
  );
}
