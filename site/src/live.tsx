// The live view of "ambit chat --live" and "ambit run --live": each message, step and diff as plain text.
import { render } from "preact";
import type { LiveEntries, LiveEntry } from "./api.gen";
import { accessToken } from "./sources/token";

const pollMilliseconds = 300;

function classOfDiffLine(line: string) {
  if (line.startsWith("+")) return "added";
  if (line.startsWith("-")) return "removed";
  return undefined;
}

function Entry({ entry }: { entry: LiveEntry }) {
  return (
    <li data-label={entry.label}>
      <b>{entry.label}</b>
      <div>
        <p>{entry.text}</p>
        {entry.reason && <p class="reason">{entry.reason}</p>}
        {entry.output && <pre>{entry.output}</pre>}
        {entry.diff && (
          <pre>
            {entry.diff.split("\n").map((line, index) => (
              <div key={index} class={classOfDiffLine(line)}>
                {line}
              </div>
            ))}
          </pre>
        )}
      </div>
    </li>
  );
}

function LiveView({ entries, state }: { entries: LiveEntry[]; state: string }) {
  return (
    <main>
      <h1>What Ambit’s agent is doing</h1>
      <ol>
        {entries.map((entry, index) => (
          <Entry key={index} entry={entry} />
        ))}
      </ol>
      <p role="status">{state}</p>
    </main>
  );
}

/** Draws the view, and keeps its end in sight unless the reader has scrolled up. */
function show(root: HTMLElement, entries: LiveEntry[], state: string) {
  const page = document.documentElement;
  const wasAtEnd = page.scrollTop + page.clientHeight >= page.scrollHeight - 40;
  render(<LiveView entries={entries} state={state} />, root);
  if (wasAtEnd) page.scrollTop = page.scrollHeight;
}

/** Returns the entries from a number on, or else a sentence on why there will be no more. */
async function fetchEntries(from: number): Promise<LiveEntries | string> {
  try {
    const response = await fetch(`/api/entries?from=${from}`, {
      headers: { Authorization: `Bearer ${accessToken()}` },
    });
    if (!response.ok) return "This page needs its access token. Open the link that Ambit printed.";
    return await response.json();
  } catch {
    return "The agent has ended.";
  }
}

async function follow(root: HTMLElement) {
  const following = "Following. Questions are answered in the terminal.";
  const entries: LiveEntry[] = [];
  show(root, entries, following);
  let answer = await fetchEntries(0);
  while (typeof answer !== "string") {
    entries.push(...answer.entries);
    if (answer.entries.length > 0) show(root, entries, following);
    await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
    answer = await fetchEntries(answer.next);
  }
  show(root, entries, answer);
}

const root = document.getElementById("app");
if (root) follow(root);
