import type { ChartNode, Page } from "../api.gen";
import type { Graph } from "../graph";
import { Chip } from "../panel/Chips";
import { runsUnasked } from "../permissions/outcomes";
import type { Scene } from "../scene";
import { countOf, listNames } from "../words";

/** The short names of the actions that are granted to run unattended, and of those that do in some agent anyway. */
function unattendedActionNames(graph: Graph, capability: ChartNode) {
  const actions = graph.detail(capability.id)?.authority.actions ?? [];
  return actions.flatMap(({ name, mode, runtimes }) => {
    if (mode === "autonomous") return [name];
    const unasked = runtimes.filter(runsUnasked);
    return unasked.length > 0 ? [`${name} (in ${listNames(unasked)} without your grant)`] : [];
  });
}

/** The actions of the reached capabilities that an agent may run without a prompt. */
export function UnattendedActions({ scene, page }: { scene: Scene; page: Page }) {
  const rows = scene.graph.capabilities
    .filter((node) => node.state === "reached")
    .map((node) => ({ node, actionNames: unattendedActionNames(scene.graph, node) }))
    .filter(({ actionNames }) => actionNames.length > 0);
  if (rows.length === 0) return <p>No reached capability has an action that runs unattended.</p>;
  const { autonomous = 0, confirm = 0, forbidden = 0 } = page.modes;
  const total = autonomous + confirm + forbidden;
  return (
    <>
      <p>
        The reached capabilities have {countOf(total, "action")}, and {autonomous} are granted to run unattended.{" "}
        <a href={scene.hrefTo({ lens: "authority" })}>See them on the map</a>
      </p>
      <ul class="pairs">
        {rows.map(({ node, actionNames }) => (
          <li key={node.id}>
            <Chip scene={scene} node={node} />
            <small>{actionNames.join(", ")}</small>
          </li>
        ))}
      </ul>
    </>
  );
}
