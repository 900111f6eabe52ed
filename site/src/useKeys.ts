import { useLayoutEffect } from "preact/hooks";

/** Returns false to leave the key to the browser. */
export type KeyHandler = (event: KeyboardEvent) => unknown;

const textFields = "input:not([type=checkbox]), textarea";

function isBrowserShortcut(event: KeyboardEvent) {
  // Ctrl with Alt is not a shortcut: some layouts type "[" with AltGr, which arrives as both.
  return event.metaKey || event.ctrlKey !== event.altKey;
}

function isTyping(event: KeyboardEvent) {
  if (!(event.target instanceof Element)) return false;
  // A select uses the arrows and letters, but has no use for Escape while it is closed.
  const fields = event.key === "Escape" ? textFields : `${textFields}, select`;
  return event.target.closest(fields) !== null;
}

/** Binds keys for the whole page. They do nothing while the user is typing or a dialog is open. */
export function useKeys(handlers: Record<string, KeyHandler>) {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const handler = handlers[event.key];
      if (!handler || isBrowserShortcut(event) || isTyping(event)) return;
      if (document.querySelector("dialog[open]")) return;
      const handled = handler(event) !== false;
      if (handled) event.preventDefault();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}
