import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { ChartNode, Era, Ref } from "../api.gen";
import type { Scene } from "../scene";
import { idsRelatedToSelection, isFadedByLens } from "./appearance";
import { CapabilityBox } from "./CapabilityBox";
import { Legend } from "./Legend";
import { boxSize, columnX, headingHeight, layOut } from "./layout";
import { LensButtons, ZoomAndSaveButtons } from "./MapControls";
import { Minimap } from "./Minimap";
import { routeWires } from "./routing";
import { Timeline } from "./Timeline";
import { useArrowKeys } from "./useArrowKeys";
import { useZoom } from "./useZoom";
import { Wires } from "./Wires";

interface Props {
  scene: Scene;
  /** The capabilities that the headline is about. */
  inHeadline: Ref[];
  layoutButton: ComponentChildren;
}

/** The map as a diagram, with a column for each era and a line for each prerequisite. */
export function MapView({ scene, inHeadline, layoutButton }: Props) {
  const { graph, selected, lens } = scene;
  const layout = useMemo(() => layOut(graph), [graph]);
  const wires = useMemo(() => routeWires(graph, layout.cells), [graph, layout]);
  const zoom = useZoom(layout);
  const [hoveredId, setHoveredId] = useState<string>();

  const cells = [...layout.cells.values()].filter(({ node }) => scene.isShown(node.id));
  const relatedIds = idsRelatedToSelection(scene);
  const isRelated = (node: ChartNode) => relatedIds?.has(node.id) ?? true;

  const bestStepId = scene.moment || lens ? undefined : graph.chart.best[0];
  const subjectId = selected?.id ?? bestStepId;
  // The keyboard starts from this cell. A selected server or model has no cell, so one that it affects stands in.
  const currentCell = layout.cells.get(subjectId ?? "") ?? cells.find(({ node }) => isRelated(node)) ?? cells[0];
  const cellToReveal = (!selected && layout.cells.get(inHeadline[0]?.id ?? "")) || currentCell;
  useEffect(() => {
    if (cellToReveal) zoom.reveal(cellToReveal);
  }, [cellToReveal?.node.id]);
  useArrowKeys(scene, zoom.svg, cells, currentCell);

  return (
    <section class="map" aria-label="Map">
      {/* biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset */}
      <svg ref={zoom.svg} class="canvas" height={zoom.height} role="group" aria-label="Capabilities in nine eras">
        <g transform={zoom.transform.toString()}>
          {graph.chart.eras.map((era, column) => (
            <EraHeading key={era.number} scene={scene} era={era} column={column} />
          ))}
          <Wires scene={scene} wires={wires} highlightedId={hoveredId ?? subjectId} />
          {cells.map((cell) => (
            <CapabilityBox
              key={cell.node.id}
              scene={scene}
              cell={cell}
              isFaded={!isRelated(cell.node) || isFadedByLens(scene, cell.node)}
              isTabStop={cell === currentCell}
              onHover={setHoveredId}
            />
          ))}
        </g>
      </svg>
      <div class="under">
        {zoom.overflows && <Minimap scene={scene} layout={layout} zoom={zoom} />}
        <Legend scene={scene} />
        <Timeline scene={scene} />
        <LensButtons scene={scene} />
        <ZoomAndSaveButtons zoom={zoom} layout={layout} />
        {layoutButton}
      </div>
    </section>
  );
}

/** An era's name, over a bar that shows the share of its capabilities that are reached. */
function EraHeading({ scene, era, column }: { scene: Scene; era: Era; column: number }) {
  const capabilities = scene.graph.capabilities.filter((node) => node.era === era.number);
  const reached = capabilities.filter((node) => scene.stateOf(node) === "reached");
  const share = reached.length / capabilities.length;
  return (
    <g class="era" transform={`translate(${columnX(column)} ${headingHeight - 6})`}>
      <text y={-9}>
        <tspan>{era.number}</tspan> {era.name}
      </text>
      <rect width={boxSize.width} height={2} />
      <rect class="share" width={boxSize.width * share} height={2} />
    </g>
  );
}
