// How a capability's box looks in a scene, in the diagram and in the list alike.
import { formatMinutes } from "../amounts";
import type { ChartNode, State } from "../api.gen";
import type { Graph } from "../graph";
import { effectNames, moveKinds, type Scene } from "../scene";
import { type CheckBadge, checkBadges, countOf, joinPresent, notLoadedName, stateNames } from "../words";

/** The small line under the name. It says in words what the box's colour means. */
function noteFor(scene: Scene, node: ChartNode) {
  const effect = scene.effects.get(node.id);
  if (effect) return effectNames[effect];
  if (!scene.moment) return presentNote(scene.graph, node);
  const { change } = scene.moment;
  return moveKinds.find((kind) => change[kind].some(({ id }) => id === node.id)) ?? "";
}

function presentNote(graph: Graph, node: ChartNode) {
  if (node.state === "next") {
    const minutes = graph.detail(node.id)?.minutes;
    return minutes ? formatMinutes(minutes) : "next step";
  }
  const providerCount = graph.sources(node.id, "provides").length;
  if (node.state === "blocked") return providerCount > 0 ? "has a provider" : "";
  if (graph.notLoaded.has(node.id)) return notLoadedName;
  if (node.lifecycle === "broken") return "failing";
  if (graph.heldUp.has(node.id)) return "held up";
  return providerCount > 0 ? countOf(providerCount, "provider") : "composed";
}

/** A capability's place among the best next steps, from 1. It is 0 for no badge. */
function rankOf(scene: Scene, node: ChartNode) {
  if (scene.moment || scene.simulation || scene.lens) return 0;
  return scene.graph.chart.best.indexOf(node.id) + 1;
}

function checkBadgeOf(scene: Scene, node: ChartNode) {
  if (scene.moment || scene.lens || scene.effects.has(node.id) || node.state !== "reached") return undefined;
  return scene.graph.notLoaded.has(node.id) ? undefined : checkBadges[node.lifecycle];
}

/** The words for a box's state and badge, but for those that its note has said. */
function unsaidStates(note: string, state: State, badge?: CheckBadge) {
  if (note === notLoadedName) return [];
  return [stateNames[state], badge?.name].filter((name) => name !== note);
}

/** Everything about a box that depends on the scene. */
export function appearanceOf(scene: Scene, node: ChartNode) {
  const lensStyle = scene.lens?.styleOf(scene.graph, node);
  const state = scene.stateOf(node);
  const effect = scene.effects.get(node.id);
  const note = lensStyle?.note ?? noteFor(scene, node);
  const rank = rankOf(scene, node);
  const badge = checkBadgeOf(scene, node);
  const isKeystone = !scene.lens && scene.graph.chart.keystones.includes(node.id);
  const isBestStep = rank === 1 && !scene.selected;
  const changedAtMoment = scene.moment !== undefined && note !== "";
  const classes = [
    "box",
    state,
    effect,
    lensStyle?.className,
    note === notLoadedName && "not-loaded",
    badge?.name === "failing" && "failing",
    node === scene.selected && "selected",
    (isBestStep || changedAtMoment) && "lit",
  ];
  return {
    className: joinPresent(classes, " "),
    label: joinPresent([node.name, note, rank, ...unsaidStates(note, state, badge), isKeystone && "keystone"], ", "),
    note,
    rank,
    badge,
    showsKeystone: isKeystone && !effect,
  };
}

/** The ids of the nodes that stand out because of the selection. It is undefined if all of them do. */
export function idsRelatedToSelection(scene: Scene) {
  const { selected } = scene;
  // Focus hides the unrelated nodes, so none needs to fade.
  if (!selected || scene.focusedIds) return undefined;
  const related = [selected, ...scene.neighbours(selected.id)].map(({ id }) => id);
  // The outage of what is failing changes nothing, so the boxes that it has broken stand out.
  const broken = scene.graph.page?.faults.find(({ id }) => id === selected.id);
  const brokenIds = broken ? [...broken.failing, ...broken.held].map(({ id }) => id) : [];
  return new Set([...(scene.simulation ? scene.effects.keys() : related), ...brokenIds]);
}

/** Whether a lens has nothing to say of a capability. A selection decides in its place. */
export function isFadedByLens(scene: Scene, node: ChartNode) {
  return scene.lens !== undefined && !scene.selected && !scene.lens.styleOf(scene.graph, node);
}
