import type { Scene } from "../scene";
import type { Wire } from "./routing";

interface Props {
  scene: Scene;
  wires: Wire[];
  /** The capability whose wires are highlighted, outside a simulation. */
  highlightedId?: string;
}

/** A capability that only loses one of its providers still works, so the simulation does not spread through it. */
function spreadsSimulation(scene: Scene, id: string) {
  const effect = scene.effects.get(id);
  return effect !== undefined && effect !== "weakens";
}

function drawWire(wire: Wire) {
  return <path key={wire.from + wire.to} class={wire.optional ? "optional" : undefined} d={wire.path} />;
}

/** The lines between the boxes. An optional prerequisite's line is drawn only while it is highlighted. */
export function Wires({ scene, wires, highlightedId }: Props) {
  const isHighlighted = ({ from, to, optional }: Wire) => {
    if (scene.simulation) return !optional && spreadsSimulation(scene, from) && spreadsSimulation(scene, to);
    return from === highlightedId || to === highlightedId;
  };
  const shown = wires.filter((wire) => scene.isShown(wire.from) && scene.isShown(wire.to));
  const plain = shown.filter((wire) => !wire.optional && !isHighlighted(wire));
  const highlighted = shown.filter(isHighlighted);
  return (
    <>
      <g class={scene.selected ? "wires faded" : "wires"}>{plain.map(drawWire)}</g>
      <g class={`wires lit ${scene.simulation ?? ""}`}>{highlighted.map(drawWire)}</g>
    </>
  );
}
