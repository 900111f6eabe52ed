import type { Page } from "./api.gen";
import { hrefFor } from "./route";
import { Search } from "./Search";
import type { Scene } from "./scene";
import { currentView, views } from "./views";

interface Props {
  scene: Scene;
  isPasted: boolean;
  openHelp: () => void;
  openPasteDialog?: () => void;
}

export function Header({ scene, isPasted, openHelp, openPasteDialog }: Props) {
  const { page } = scene.graph;
  return (
    <header class="top">
      <span class="brand">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <circle cx="12" cy="12" r="10" />
          <circle cx="9.5" cy="12" r="5" />
        </svg>
        Ambit
      </span>
      {page && <ViewTabs page={page} currentId={currentView(scene).id} />}
      <Search scene={scene} />
      <button type="button" class="round" aria-label="Help and keys" onClick={openHelp}>
        ?
      </button>
      {openPasteDialog && (
        <button type="button" class="primary" onClick={openPasteDialog}>
          {isPasted ? "Change your setup" : "Map your setup"}
        </button>
      )}
    </header>
  );
}

function ViewTabs({ page, currentId }: { page: Page; currentId: string }) {
  const waiting = page.proposals.filter(({ state }) => state === "waiting");
  return (
    <nav aria-label="Views">
      {views.map(({ id, name }) => (
        <a key={id} href={hrefFor({ view: id })} aria-current={id === currentId ? "page" : undefined}>
          {name}
          {id === "setup" && <CountBadge count={page.setup.problems.length} label="to fix" />}
          {id === "proposals" && <CountBadge count={waiting.length} label="waiting" />}
        </a>
      ))}
    </nav>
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
