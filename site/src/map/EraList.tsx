import type { ComponentChildren } from "preact";
import type { ChartNode, Ref } from "../api.gen";
import type { Scene } from "../scene";
import { appearanceOf, idsRelatedToSelection, isFadedByLens } from "./appearance";
import { Legend } from "./Legend";
import { LensButtons } from "./MapControls";
import { Timeline } from "./Timeline";

/** As many as the headline names. */
const maxInHeadline = 4;

interface Props {
  scene: Scene;
  /** The capabilities that the headline is about. */
  inHeadline: Ref[];
  layoutButton: ComponentChildren;
}

/**
 * The map for a narrow window, as a list by era. What the headline names comes first. With a selection,
 * the list has only what that lights, so that all of it is in view together.
 */
export function EraList({ scene, inHeadline, layoutButton }: Props) {
  const { graph, selected } = scene;
  const relatedIds = idsRelatedToSelection(scene);
  const shown = graph.capabilities.filter(({ id }) => scene.isShown(id) && (relatedIds?.has(id) ?? true));
  const named = selected ? [] : graph.nodes([...new Set(inHeadline.map(({ id }) => id))]).slice(0, maxInHeadline);
  return (
    <section class="map listed" aria-label="Map">
      {named.length > 0 && (
        <ul class="boxes named" aria-label="Named in the headline">
          {named.map((node) => (
            <ListedBox key={node.id} scene={scene} node={node} isRepeat />
          ))}
        </ul>
      )}
      <div class="under">
        <Legend scene={scene} />
        {!selected && (
          <>
            <Timeline scene={scene} />
            <LensButtons scene={scene} />
            {layoutButton}
          </>
        )}
      </div>
      <div class={selected ? "eras narrowed" : "eras"}>
        {graph.chart.eras.map(({ number, name }) => (
          <EraGroup key={number} scene={scene} number={number} name={name} nodes={shown} />
        ))}
      </div>
    </section>
  );
}

function EraGroup({ scene, number, name, nodes }: { scene: Scene; number: number; name: string; nodes: ChartNode[] }) {
  const shown = nodes.filter(({ era }) => era === number);
  if (shown.length === 0) return null;
  const all = scene.graph.capabilities.filter(({ era }) => era === number);
  const reached = all.filter((node) => scene.stateOf(node) === "reached");
  return (
    <div class="era-group">
      <p>
        <b>
          <span class="quiet">{number}</span> {name}
        </b>
        <small>
          {reached.length} of {all.length}
        </small>
      </p>
      <ul class="boxes" aria-label={`${name} era`}>
        {shown.map((node) => (
          <ListedBox key={node.id} scene={scene} node={node} />
        ))}
      </ul>
    </div>
  );
}

/** `isRepeat` is set for a second box of a capability, outside its era. */
function ListedBox({ scene, node, isRepeat = false }: { scene: Scene; node: ChartNode; isRepeat?: boolean }) {
  const { className, label, note, rank, badge, showsKeystone } = appearanceOf(scene, node);
  const isSelected = node === scene.selected;
  return (
    <li>
      <button
        type="button"
        class={isFadedByLens(scene, node) ? `${className} faded` : className}
        data-id={isRepeat ? undefined : node.id}
        aria-pressed={isSelected}
        aria-label={label}
        onClick={() => (isSelected ? scene.clearSelection() : scene.select(node.id))}
      >
        <span class="name">{node.name} </span>
        <span class="note">{note} </span>
        {showsKeystone && <i class="mark keystone" />}
        {badge && <i class={`mark corner ${badge.name}`} data-sign={badge.sign} />}
        {rank > 0 && <i class="mark corner rank" data-sign={rank} />}
      </button>
    </li>
  );
}
