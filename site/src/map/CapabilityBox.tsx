import { selectAndFocus } from "../panel/SelectionBar";
import type { Scene } from "../scene";
import { appearanceOf } from "./appearance";
import { boxPadding, boxSize, type Cell } from "./layout";
import { wrapName } from "./wrapName";

const badgeTransform = `translate(${boxSize.width - 2} 1)`;
const keystonePath = `M${boxSize.width - 11},${boxSize.height - 16}l4.500,5-4.500,5-4.500-5z`;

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
