import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { errorMessage } from "./words";

interface Outcome<Answer> {
  answer?: Answer;
  error?: string;
}

/**
 * Calls `ask` whenever `dependencies` change, and returns its latest answer or error. The last one stays until the
 * next has come, unless `ask` is undefined. One question is out at a time and only the latest waits, so that fast
 * typing builds no queue.
 */
export function useAnswer<Answer>(ask: (() => Promise<Answer>) | undefined, dependencies: unknown[]) {
  const [outcome, setOutcome] = useState<Outcome<Answer> & { asked?: unknown[] }>({});
  const latest = useRef(ask);
  const lastAsking = useRef(Promise.resolve());

  useLayoutEffect(() => {
    latest.current = ask;
    if (!ask) {
      setOutcome({});
      return;
    }
    lastAsking.current = lastAsking.current.then(async () => {
      if (latest.current !== ask) return;
      const next = await outcomeOf(ask);
      const isStillWanted = latest.current !== undefined;
      if (isStillWanted) setOutcome({ ...next, asked: dependencies });
    });
  }, [...dependencies, ask === undefined]);

  if (!ask) return { isBusy: false };
  const isBusy = !outcome.asked?.every((dependency, i) => dependency === dependencies[i]);
  return { answer: outcome.answer, error: outcome.error, isBusy };
}

async function outcomeOf<Answer>(ask: () => Promise<Answer>): Promise<Outcome<Answer>> {
  try {
    return { answer: await ask() };
  } catch (thrown) {
    return { error: errorMessage(thrown) };
  }
}
