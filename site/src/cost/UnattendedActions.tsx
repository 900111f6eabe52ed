import type { ChartNode, Page } from "../api.gen";
import type { Graph } from "../graph";
import { Chip } from "../panel/Chips";
import { hrefFor } from "../route";
import type { Scene } from "../scene";
import { countOf } from "../words";

/** The short names of a capability's unattended actions: "issue_refund" for "act:payments/issue_refund". */
function unattendedActionNames(graph: Graph, capability: ChartNode) {
  const actions = graph.detail(capability.id)?.authority.actions ?? [];
  return actions.filter(({ mode }) => mode === "autonomous").map(({ id }) => id.slice(id.indexOf("/") + 1));
}

/** The actions of the reached capabilities that Ambit lets an agent run without a prompt. */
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
        The reached capabilities have {countOf(total, "action")}, and {autonomous} run unattended.{" "}
        <a href={hrefFor({ lens: "authority" })}>See them on the map</a>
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
