import { useState } from "preact/hooks";
import { errorMessage } from "./words";

/** Runs one change at a time. `error` is the reason why the last change failed, or empty. */
export function useChange() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");
  async function runChange(change: () => Promise<void>) {
    if (busy) return;
    setBusy(true);
    setError("");
    try {
      await change();
    } catch (thrown) {
      setError(errorMessage(thrown));
    }
    setBusy(false);
  }
  return { busy, error, runChange };
}
