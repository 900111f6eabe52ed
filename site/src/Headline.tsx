import { headlineText } from "./headlineText";
import type { Scene } from "./scene";
import { Tour } from "./Tour";
import { countOf, formatPosition, listNames } from "./words";

/** The block above the map: the counts, the main finding, and what the map may be missing. */
export function Headline({ scene, openPasteDialog }: { scene: Scene; openPasteDialog?: () => void }) {
  const { graph } = scene;
  const { page, chart } = graph;
  const [unreadFile, ...otherErrors] = page?.setup.problems.filter(({ unread }) => unread) ?? [];
  const isAgentUnknown = !page?.setup.runtimes.length;
  return (
    <section class="finding">
      <div>
        <Counts scene={scene} />
        <h1 aria-live="polite">{headlineText(scene)}</h1>
        {unreadFile && (
          <p class="caveat">
            <code>{graph.abbreviateHome(formatPosition(unreadFile))}</code> was not read, so its entries are missing
            from the map: {unreadFile.message}.
            {otherErrors.length > 0 && ` My Setup lists ${countOf(otherErrors.length, "more error")}.`}
          </p>
        )}
        {openPasteDialog && isAgentUnknown && (
          <p class="caveat">
            Several agents use this config format, so the map leaves out your agent’s shell, editor and model.{" "}
            <button type="button" class="link" onClick={openPasteDialog}>
              Name your agent
            </button>
          </p>
        )}
      </div>
      {chart.sample && page && <Tour scene={scene} openPasteDialog={openPasteDialog} />}
    </section>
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
  return text;
}
