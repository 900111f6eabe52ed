import type { Scene } from "../scene";
import { boxSize, type Layout } from "./layout";
import type { Zoom } from "./useZoom";

/** The whole map in small, with the visible area outlined. A click or a drag on it pans the map. */
export function Minimap({ scene, layout, zoom }: { scene: Scene; layout: Layout; zoom: Zoom }) {
  const panToPointer = (event: PointerEvent & { currentTarget: Element }) => {
    if (!event.buttons) return;
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    const x = ((event.clientX - left) / width) * layout.width;
    const y = ((event.clientY - top) / height) * layout.height;
    zoom.centreOn(x, y);
  };
  return (
    <svg
      class="minimap"
      viewBox={`0 0 ${layout.width} ${layout.height}`}
      aria-hidden="true"
      onPointerDown={panToPointer}
      onPointerMove={panToPointer}
    >
      {[...layout.cells.values()].map(({ node, x, y }) => (
        <rect
          key={node.id}
          class={scene.effects.get(node.id) ?? scene.stateOf(node)}
          x={x}
          y={y}
          {...boxSize}
          rx={10}
        />
      ))}
      <rect class="seen" {...zoom.visibleArea} rx={14} />
    </svg>
  );
}
