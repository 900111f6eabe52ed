import type { ComponentChildren } from "preact";
import type { Page } from "../api.gen";
import type { Graph } from "../graph";
import type { Scene } from "../scene";
import { formatPosition, listNames } from "../words";

interface Props {
  scene: Scene;
  text: string;
  isUnderTitle: boolean;
  aside?: ComponentChildren;
}

/** The block above the map: the counts, the main finding, and what the map may be missing. */
export function Headline({ scene, text, isUnderTitle, aside }: Props) {
  const { graph } = scene;
  const Heading = isUnderTitle ? "h2" : "h1";
  return (
    <div class="finding">
      <div>
        <Counts scene={scene} />
        <Heading class="headline" aria-live="polite">
          {text}
        </Heading>
        {graph.page && !scene.moment && <Caveats graph={graph} page={graph.page} />}
      </div>
      {aside}
    </div>
  );
}

function Caveats({ graph, page }: { graph: Graph; page: Page }) {
  const [unread, ...otherUnread] = page.setup.problems.filter((problem) => problem.unread);
  const [rejected, ...otherRejected] = page.rejected.problems;
  const others = (count: number) => count > 0 && ` My Setup lists ${count} more.`;
  return (
    <>
      {unread && (
        <p class="caveat">
          <code>{graph.abbreviateHome(formatPosition(unread))}</code> was not read, so its entries are missing from the
          map: {graph.abbreviateHome(unread.message)}.{others(otherUnread.length)}
        </p>
      )}
      {rejected && (
        <p class="caveat">
          <code>{graph.abbreviateHome(formatPosition(rejected))}</code> {graph.abbreviateHome(rejected.message)}.
          {others(otherRejected.length)}
        </p>
      )}
    </>
  );
}

function Counts({ scene }: { scene: Scene }) {
  const { capabilities, chart } = scene.graph;
  const reached = capabilities.filter((node) => scene.stateOf(node) === "reached");
  return (
    <p class="tally">
      {chart.sample && <span class="badge">Sample setup</span>}
      <span>
        <b>
          {reached.length} of {capabilities.length}
        </b>{" "}
        capabilities reached{describeRuntimesAndChecks(scene)}
        {scene.simulation && ". This is a simulation; nothing is changed."}
      </span>
    </p>
  );
}

/** " with Codex: 3 proven, 9 unproven, 1 failing". Neither part is known for a snapshot or a past moment. */
function describeRuntimesAndChecks({ graph, moment }: Scene) {
  if (!graph.page || moment) return "";
  const { runtimes } = graph.page.setup;
  const { proven, unproven, failing } = graph.page.tally;
  let text = "";
  if (runtimes.length > 0) text += ` with ${listNames(runtimes, 4)}`;
  if (proven + failing > 0) text += `: ${proven} proven, ${unproven} unproven, ${failing} failing`;
  const { stops } = graph.page.rejected;
  if (stops.length > 0) text += `, of which ${stops.length} ${stops.length > 1 ? "are" : "is"} not loaded`;
  return text;
}
