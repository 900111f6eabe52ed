import { useLayoutEffect } from "preact/hooks";
import type { Page } from "./api.gen";
import type { Scene } from "./scene";
import { useKeys } from "./useKeys";
import { currentView, stepView, views } from "./views";

/** The tabs of the views, and the switch that narrows all of them to one agent. */
export function Navigation({ scene, page, mapName }: { scene: Scene; page: Page; mapName?: string }) {
  const current = currentView(scene);
  const waiting = page.proposals.filter(({ state }) => state === "waiting");
  useKeys({
    "[": () => stepView(scene, -1),
    "]": () => stepView(scene, 1),
  });
  // A view starts at its top. The map scrolls to a selection by itself.
  useLayoutEffect(() => {
    if (!scene.selected) scrollTo(0, 0);
  }, [current.id]);
  return (
    <>
      <nav aria-label="Views">
        {views.map(({ id, name }) => (
          <a key={id} href={scene.hrefTo({ view: id })} aria-current={id === current.id ? "page" : undefined}>
            {id === "" ? (mapName ?? name) : name}
            {id === "setup" && <CountBadge count={page.setup.problems.length} label="to fix" />}
            {id === "proposals" && <CountBadge count={waiting.length} label="waiting" />}
          </a>
        ))}
      </nav>
      <AgentSwitch scene={scene} page={page} />
    </>
  );
}

/** A count beside a tab's name. The label has an element of its own so that a phone can hide it. */
function CountBadge({ count, label }: { count: number; label: string }) {
  if (count === 0) return null;
  return (
    <span class="badge">
      {count} <span>{label}</span>
    </span>
  );
}

function AgentSwitch({ scene, page }: { scene: Scene; page: Page }) {
  // "ambit web --in" may name an agent that has no file, and that the comparison therefore lacks.
  const all = [...page.comparison.runtimes, ...page.setup.runtimes];
  const names = new Map(all.map(({ id, name }) => [id, name]));
  if (names.size < 2) return null;
  const chosen = scene.route.in ?? "";
  return (
    <select
      class={page.chart.in ? "agent narrowed" : "agent"}
      aria-label="Show one agent"
      value={names.has(chosen) ? chosen : ""}
      onChange={(event) => scene.navigate({ in: event.currentTarget.value, at: "", tour: "" })}
    >
      <option value="">All agents</option>
      {[...names].map(([id, name]) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}
