import type { ChartNode, EdgeKind } from "../api.gen";
import { evidenceFor } from "../evidence";
import type { Graph } from "../graph";
import { effectNames, type Scene, simulationEffects } from "../scene";
import { kindName } from "../words";
import { Actions } from "./Actions";
import { CheckResult } from "./Checks";
import { ChipGroup } from "./Chips";
import { Declarations, EntryNotes, Limits } from "./Declarations";
import { SetupSnippets } from "./SetupSnippets";

interface Props {
  scene: Scene;
  node: ChartNode;
}

const dependencyEdges: EdgeKind[] = ["requires", "optional", "brings", "authenticates"];

/** The panel's three columns for the selected node. */
export function NodeDetails({ scene, node }: Props) {
  return (
    <>
      <Summary scene={scene} node={node} />
      <Dependencies scene={scene} node={node} />
      <div class="links">
        <Providers scene={scene} node={node} />
        <DeclaredIn scene={scene} node={node} />
        <HowToReach scene={scene} node={node} />
        <Actions scene={scene} node={node} />
      </div>
    </>
  );
}

/** The failed checks of a capability's providers, or an entry's own latest check. */
function checksOf(graph: Graph, id: string) {
  const detail = graph.detail(id);
  if (detail) return detail.faults;
  const check = graph.entry(id)?.check;
  return check ? [check] : [];
}

function Summary({ scene, node }: Props) {
  const { graph } = scene;
  const detail = graph.detail(node.id);
  const serverIdentity = node.kind === "mcp" && <code>{graph.entry(node.id)?.identity}</code>;
  return (
    <div class="about">
      <p>{detail?.description ?? serverIdentity}</p>
      {evidenceFor(graph, node.id).map((text) => (
        <p key={text}>{text}</p>
      ))}
      {detail && <Limits graph={graph} limits={detail.limits} />}
      {checksOf(graph, node.id).map((check) => (
        <CheckResult key={check.id} graph={graph} check={check} />
      ))}
      <ChipGroup scene={scene} title="reach these first, in this order" nodes={graph.nodes(detail?.first ?? [])} />
    </div>
  );
}

function Dependencies({ scene, node }: Props) {
  const { graph, simulation } = scene;
  const effects = simulation ? simulationEffects[simulation] : [];
  const prerequisites = graph.sources(node.id, ...dependencyEdges);
  const dependents = graph.targets(node.id, ...dependencyEdges);
  const optional = [...graph.sources(node.id, "optional"), ...graph.targets(node.id, "optional")];
  const noteIfOptional = (other: ChartNode) => (optional.includes(other) ? "optional" : undefined);
  return (
    <div class="links">
      {effects.map((effect) => (
        <ChipGroup key={effect} scene={scene} title={effectNames[effect]} nodes={graph.targets(node.id, effect)} />
      ))}
      <ChipGroup scene={scene} title="needs" nodes={prerequisites} noteFor={noteIfOptional} />
      {!simulation && (
        <>
          <ChipGroup scene={scene} title="provides" nodes={graph.targets(node.id, "provides")} />
          <ChipGroup scene={scene} title="needed by" nodes={dependents} noteFor={noteIfOptional} />
        </>
      )}
    </div>
  );
}

function Providers({ scene, node }: Props) {
  const { graph } = scene;
  const noteFor = (provider: ChartNode) => {
    const providers = graph.detail(node.id)?.providers ?? [];
    const isGuess = providers.some(({ id, basis }) => id === provider.id && basis === "guess");
    return isGuess ? `${kindName(provider.kind)}, a guess` : kindName(provider.kind);
  };
  return <ChipGroup scene={scene} title="providers" nodes={graph.sources(node.id, "provides")} noteFor={noteFor} />;
}

function DeclaredIn({ scene, node }: Props) {
  const entry = scene.graph.entry(node.id);
  if (!entry) return null;
  return (
    <div>
      <h3>declared in</h3>
      <Declarations graph={scene.graph} entry={entry} />
      <EntryNotes graph={scene.graph} entry={entry} />
    </div>
  );
}

function HowToReach({ scene, node }: Props) {
  const detail = scene.graph.detail(node.id);
  if (!detail || detail.ways.length === 0) return null;
  // A reached capability has evidence only where it does not reach a service of the project.
  if (node.state === "reached" && detail.evidence.length === 0) return null;
  // A blocked capability that already has a provider needs only its prerequisites.
  if (node.state === "blocked" && detail.providers.length > 0) return null;
  return (
    <div>
      <h3>{detail.first.length > 0 ? "then, to reach it" : "how to reach it"}</h3>
      <SetupSnippets graph={scene.graph} capabilityName={node.name} snippets={detail.ways} />
    </div>
  );
}
