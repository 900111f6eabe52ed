import type { Scene } from "../scene";
import { formatDateTime } from "../words";

/** A slider over the recorded changes to the setup. Its last position is the present. */
export function Timeline({ scene }: { scene: Scene }) {
  const { moment } = scene;
  const moments = scene.graph.page?.timeline ?? [];
  if (moments.length === 0) return null;
  const label = moment ? formatDateTime(moment.change.at) : "Now";
  const showMoment = (index: number) => {
    const at = moments[index]?.change.at ?? "";
    // Only the step out of the present adds to the browser's history, so that one Back returns to it.
    scene.navigate({ at, node: "", sim: "", focus: "", tour: "" }, { replace: moment !== undefined });
  };
  return (
    <label class="timeline">
      Timeline
      <input
        type="range"
        min={0}
        max={moments.length}
        value={moment ? moments.indexOf(moment) : moments.length}
        aria-valuetext={label}
        onInput={(event) => showMoment(event.currentTarget.valueAsNumber)}
      />
      <b aria-hidden="true">{label}</b>
    </label>
  );
}
