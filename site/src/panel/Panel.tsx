import { formatMinutes } from "../amounts";
import type { ChartNode } from "../api.gen";
import { describeStep } from "../evidence";
import type { Scene } from "../scene";
import { NodeDetails } from "./NodeDetails";
import { SelectionBar } from "./SelectionBar";
import { SetupSnippets } from "./SetupSnippets";

/** The panel under the map. It shows the selected node or, with no selection, the three best next steps. */
export function Panel({ scene }: { scene: Scene }) {
  const { graph, selected, moment } = scene;
  const steps = selected || moment ? [] : graph.nodes(graph.chart.best);
  return (
    <>
      {selected && <SelectionBar scene={scene} node={selected} />}
      <section class="panel" aria-label={selected ? "Details" : "Best next steps"}>
        {selected && <NodeDetails key={selected.id} scene={scene} node={selected} />}
        {steps.length > 0 && <h2 class="panel-title">Best next steps</h2>}
        {steps.map((node, i) => (
          <NextStep key={node.id} scene={scene} node={node} rank={i + 1} />
        ))}
      </section>
    </>
  );
}

function NextStep({ scene, node, rank }: { scene: Scene; node: ChartNode; rank: number }) {
  const detail = scene.graph.detail(node.id);
  // A step may extend a reached capability to a service of the project, and there is then nothing to simulate.
  const simulation = node.state === "next" ? "unlock" : undefined;
  return (
    <article class="step">
      <h3>
        <span class="rank">{rank}</span>
        <button type="button" class="link" onClick={() => scene.select(node.id, { simulation })}>
          {node.name}
        </button>
        {detail && detail.minutes > 0 && <small>{formatMinutes(detail.minutes)}</small>}
      </h3>
      <p>{describeStep(scene.graph, node)}</p>
      {detail && <SetupSnippets graph={scene.graph} capabilityName={node.name} snippets={detail.ways} />}
    </article>
  );
}
