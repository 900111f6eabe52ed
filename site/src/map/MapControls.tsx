// The buttons under the map, each with its keys.
import { lenses } from "../lenses";
import type { Scene } from "../scene";
import { type KeyHandler, useKeys } from "../useKeys";
import { saveMap } from "./export";
import type { Layout } from "./layout";
import type { Zoom } from "./useZoom";

const zoomStep = 1.25;
const noLens = { id: "", name: "Standard" };

export function LensButtons({ scene }: { scene: Scene }) {
  // A snapshot does not hold the data that the lenses show.
  const choices = scene.graph.page ? [noLens, ...lenses] : [];
  const current = scene.lens ?? noLens;
  const choose = (id: string) => scene.navigate({ lens: id, sim: "", at: "", tour: "" });

  const digitKeys: Record<string, KeyHandler> = {};
  for (const [i, { id }] of choices.entries()) digitKeys[i + 1] = () => choose(id);
  useKeys(digitKeys);

  return (
    <div class="lenses">
      {choices.map(({ id, name }) => (
        <button key={id} type="button" aria-pressed={id === current.id} onClick={() => choose(id)}>
          {name}
        </button>
      ))}
    </div>
  );
}

export function ZoomAndSaveButtons({ zoom, layout }: { zoom: Zoom; layout: Layout }) {
  const zoomIn = () => zoom.scaleBy(zoomStep);
  const zoomOut = () => zoom.scaleBy(1 / zoomStep);
  useKeys({
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    "0": zoom.fit,
  });
  return (
    <div class="tools">
      <button type="button" aria-label="Zoom out" onClick={zoomOut}>
        −
      </button>
      <button type="button" aria-label="Zoom in" onClick={zoomIn}>
        +
      </button>
      <button type="button" onClick={zoom.fit}>
        Fit
      </button>
      <button type="button" aria-label="Save as SVG" onClick={() => saveMap(zoom.svg.current, layout, "svg")}>
        SVG
      </button>
      <button type="button" aria-label="Save as PNG" onClick={() => saveMap(zoom.svg.current, layout, "png")}>
        PNG
      </button>
    </div>
  );
}
