import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { HelpDialog } from "./HelpDialog";
import { Search } from "./Search";
import type { Scene } from "./scene";
import { useFocusKeeper } from "./useFocusKeeper";
import { useKeys } from "./useKeys";

interface Props {
  scene: Scene;
  /** The tabs and the switch of agent. A snapshot has none. */
  navigation?: ComponentChildren;
  /** A button at the end of the header. */
  action?: ComponentChildren;
  footer?: ComponentChildren;
  children: ComponentChildren;
}

/** Ends the tour, or else closes the innermost thing that is open. */
function closeOneLayer(scene: Scene) {
  if (scene.route.tour) {
    scene.clearSelection();
    return;
  }
  const innermostFirst = ["sim", "focus", "node", "at", "lens"] as const;
  const layer = innermostFirst.find((key) => scene.route[key]);
  if (layer) scene.navigate({ [layer]: "" });
}

/** What every source of the page has around its views: the header, the footer, the help and the keys. */
export function Frame({ scene, navigation, action, footer, children }: Props) {
  const [isHelpOpen, setIsHelpOpen] = useState(false);
  const openHelp = () => setIsHelpOpen(true);
  useKeys({ "?": openHelp, Escape: () => closeOneLayer(scene) });
  useFocusKeeper(scene.selected?.id);
  // The page's benchmark reads this mark.
  useLayoutEffect(() => {
    performance.mark("drawn");
  }, [scene.graph]);

  return (
    <>
      <header class="top">
        <span class="brand">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <circle cx="12" cy="12" r="10" />
            <circle cx="9.5" cy="12" r="5" />
          </svg>
          Ambit
        </span>
        {navigation}
        <Search scene={scene} />
        <button type="button" class="round" aria-label="Help and keys" onClick={openHelp}>
          ?
        </button>
        {action}
      </header>
      <main>{children}</main>
      <footer>{footer}</footer>
      {isHelpOpen && <HelpDialog isSnapshot={!scene.graph.page} close={() => setIsHelpOpen(false)} />}
    </>
  );
}
