import { useEffect, useRef } from "preact/hooks";
import { findBox } from "./map/findBox";

const controls = "a[href], button, input, select, textarea, summary";

/** The box of a capability on the map, or else the one that Tab would stop at. */
function boxOnMap(id?: string) {
  return findBox(id ?? "") ?? document.querySelector<HTMLElement>(".box:not([tabindex='-1'])");
}

/** What is to have the focus after its element has gone. `around` is the nearest of its ancestors that is left. */
function successorIn(around: Element, lastSelectedId?: string) {
  const selection = document.getElementById("selection");
  if (around.closest(".map-section")) return selection ?? boxOnMap(lastSelectedId);
  if (around.matches("main")) return selection ?? around.querySelector("h1");
  const nearby = [around, around.closest("section")].map((area) => area?.querySelector<HTMLElement>(controls));
  return nearby.find(Boolean) ?? document.querySelector("h1");
}

/**
 * Moves the keyboard's focus to what takes the place of a focused element that is removed, such as a panel's close
 * button. A browser would drop it to the top of the page.
 */
export function useFocusKeeper(selectedId?: string) {
  const lastSelectedId = useRef(selectedId);
  lastSelectedId.current = selectedId ?? lastSelectedId.current;

  useEffect(() => {
    // The focused element, and then its ancestors.
    let path: Element[] = [];
    const rememberFocus = (event: Event) => {
      path = event.composedPath().filter((target) => target instanceof Element);
    };
    const observer = new MutationObserver(() => {
      const isLost = path[0]?.isConnected === false && document.activeElement === document.body;
      const around = path.find((element) => element.isConnected);
      if (!isLost || !around) return;
      path = [];
      const successor = successorIn(around, lastSelectedId.current);
      if (successor?.matches("h1")) successor.tabIndex = -1;
      successor?.focus({ preventScroll: true });
    });
    addEventListener("focusin", rememberFocus);
    observer.observe(document.body, { childList: true, subtree: true });
    return () => {
      removeEventListener("focusin", rememberFocus);
      observer.disconnect();
    };
  }, []);
}
