import { formatMinutes } from "../amounts";
import type { ChartNode } from "../api.gen";
import type { Graph } from "../graph";
import { selectAndFocus } from "../panel/SelectionBar";
import { effectNames, moveKinds, type Scene } from "../scene";
import { checkBadges, countOf, joinPresent, stateNames } from "../words";
import { boxPadding, boxSize, type Cell } from "./layout";
import { wrapName } from "./wrapName";

const badgeTransform = `translate(${boxSize.width - 2} 1)`;
const keystonePath = `M${boxSize.width - 11},${boxSize.height - 16}l4.500,5-4.500,5-4.500-5z`;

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
  return checkBadges[node.lifecycle];
}

/** Everything about a box that depends on the scene. */
function appearanceOf(scene: Scene, node: ChartNode) {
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
    badge?.name === "failing" && "failing",
    node === scene.selected && "selected",
    (isBestStep || changedAtMoment) && "lit",
  ];
  // The label gives the state and the badge only where the note has not already given them.
  const labelParts = [
    node.name,
    note,
    rank,
    note !== stateNames[state] && stateNames[state],
    note !== badge?.name && badge?.name,
    isKeystone && "keystone",
  ];
  return {
    className: joinPresent(classes, " "),
    label: joinPresent(labelParts, ", "),
    note,
    rank,
    badge,
    showsKeystone: isKeystone && !effect,
  };
}

interface Props {
  scene: Scene;
  cell: Cell;
  isFaded: boolean;
  /** True for the one box that Tab stops at. */
  isTabStop: boolean;
  /** Called with the node's id when the pointer enters the box, and with nothing when it leaves. */
  onHover: (id?: string) => void;
}

export function CapabilityBox({ scene, cell, isFaded, isTabStop, onHover }: Props) {
  const { node } = cell;
  const { className, label, note, rank, badge, showsKeystone } = appearanceOf(scene, node);
  const isSelected = node === scene.selected;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    selectAndFocus(scene, node.id);
  };
  // Each text ends in a space, so that the words stay apart when the box is read as one string.
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button
    <g
      class={isFaded ? `${className} faded` : className}
      transform={`translate(${cell.x} ${cell.y})`}
      data-id={node.id}
      role="button"
      tabindex={isTabStop ? 0 : -1}
      aria-pressed={isSelected}
      aria-label={label}
      onClick={() => (isSelected ? scene.clearSelection() : scene.select(node.id))}
      onKeyDown={onKeyDown}
      onPointerEnter={() => onHover(node.id)}
      onPointerLeave={() => onHover()}
    >
      <rect class="halo" x={-4} y={-4} width={boxSize.width + 8} height={boxSize.height + 8} rx={11} />
      <rect class="face" width={boxSize.width} height={boxSize.height} rx={7} />
      {wrapName(node.name).map((line, i) => (
        <text key={line} class="name" x={boxPadding} y={17 + 14.5 * i}>
          {`${line} `}
        </text>
      ))}
      <text class="note" x={boxPadding} y={boxSize.height - 7.5}>
        {`${note} `}
      </text>
      {showsKeystone && <path class="keystone" d={keystonePath} />}
      {badge && (
        <g class={`proof ${badge.name}`} transform={badgeTransform}>
          <circle r={7.5} />
          <path d={badge.path} />
        </g>
      )}
      {rank > 0 && (
        <g class="rank" transform={badgeTransform}>
          <circle r={8.5} />
          <text y={3.8}>{rank}</text>
        </g>
      )}
    </g>
  );
}
