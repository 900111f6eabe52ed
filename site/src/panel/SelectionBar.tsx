import type { ChartNode } from "../api.gen";
import { type Scene, type Simulation, simulationFor } from "../scene";
import { describeState, joinPresent } from "../words";
import { StateMark } from "./StateMark";

const simulationLabels: Record<Simulation, string> = {
  outage: "Simulate an outage",
  unlock: "Simulate adding it",
};

/** Selects a node, and moves the keyboard's focus to the selection bar once that has been drawn. */
export function selectAndFocus(scene: Scene, id: string) {
  scene.select(id);
  requestAnimationFrame(() => document.getElementById("selection")?.focus({ preventScroll: true }));
}

/** The selected node's name and controls. The bar stays in sight even when the panel is below the window. */
export function SelectionBar({ scene, node }: { scene: Scene; node: ChartNode }) {
  const { eras, keystones } = scene.graph.chart;
  const era = eras[node.era - 1];
  const group = era ? `${era.name} era` : node.category;
  const isKeystone = keystones.includes(node.id);
  return (
    <section id="selection" class="bar" tabIndex={-1} aria-label="Selection">
      <h2>{node.name}</h2>
      <p class="facts">
        <StateMark graph={scene.graph} node={node} />
        {joinPresent([describeState(scene.graph, node), group, isKeystone && "keystone"], " · ")}
      </p>
      <div class="actions">
        <SimulationButton scene={scene} node={node} />
        <select
          aria-label="Focus"
          value={scene.focusedIds ? scene.route.focus : ""}
          onChange={(event) => scene.navigate({ focus: event.currentTarget.value })}
        >
          <option value="">Whole map</option>
          <option value="1">Focus: 1 hop</option>
          <option value="2">Focus: 2 hops</option>
          <option value="3">Focus: 3 hops</option>
        </select>
        <button type="button" class="round" aria-label="Close the selection" onClick={() => scene.clearSelection()}>
          ×
        </button>
      </div>
    </section>
  );
}

function SimulationButton({ scene, node }: { scene: Scene; node: ChartNode }) {
  const simulation = simulationFor(node);
  if (!simulation) return null;
  const isRunning = scene.simulation !== undefined;
  return (
    <button type="button" onClick={() => scene.navigate({ sim: isRunning ? "" : simulation, tour: "" })}>
      {isRunning ? "End the simulation" : simulationLabels[simulation]}
    </button>
  );
}
