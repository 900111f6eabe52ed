import { useState } from "preact/hooks";
import type { CallKind, PermissionTest } from "../api.gen";
import type { Graph } from "../graph";
import { useAnswer } from "../useAnswer";
import { Verdicts } from "./Verdicts";

/** Asks the core what each agent would do with a call. Nothing is run. */
export type TestCall = (kind: CallKind, subject: string) => Promise<PermissionTest>;

const kinds: Record<CallKind, { name: string; label: string; examples: string[] }> = {
  sh: { name: "Run", label: "Command", examples: ["git push --force", "rm -rf build", "cat .env", "npm test"] },
  read: { name: "Read", label: "File to read", examples: [".env", "~/.ssh/id_ed25519"] },
  edit: { name: "Edit", label: "File to edit", examples: ["src/app.ts", "~/.bashrc"] },
  fetch: { name: "Fetch", label: "Address", examples: ["https://example.com/"] },
  mcp: { name: "Call", label: "Tool, as server/tool", examples: ["github/merge_pull_request"] },
};

/** A box for a command, with each agent's verdict as it is typed. It may hold a key, so it is not in the URL. */
export function CallTester({ graph, testCall }: { graph: Graph; testCall: TestCall }) {
  const [kind, setKind] = useState<CallKind>("sh");
  const [subject, setSubject] = useState("");
  const ask = subject.trim() ? () => testCall(kind, subject) : undefined;
  const { answer, error, isBusy } = useAnswer(ask, [graph, kind, subject]);
  const { label, examples } = kinds[kind];
  return (
    <div class="tester">
      <div class="typed">
        <select
          aria-label="Kind of call"
          value={kind}
          onChange={(event) => setKind(event.currentTarget.value as CallKind)}
        >
          {Object.entries(kinds).map(([id, { name }]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <input
          aria-label={label}
          placeholder={`${label}. Nothing is run.`}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={subject}
          onInput={(event) => setSubject(event.currentTarget.value)}
        />
      </div>
      <div class="chips">
        <small>Try</small>
        {examples.map((example) => (
          <button key={example} type="button" class="chip" onClick={() => setSubject(example)}>
            <code>{example}</code>
          </button>
        ))}
      </div>
      <div class="tested" role="status" aria-busy={isBusy}>
        {error && <p class="caveat">{error}</p>}
        {answer && <Verdicts graph={graph} outcomes={answer.runtimes} />}
        {answer && <GateVerdict graph={graph} test={answer} />}
        {isBusy && !answer && !error && <p class="quiet">Working it out…</p>}
      </div>
    </div>
  );
}

/** What Ambit's own rules say of the call, whether or not any agent runs the gate. */
function GateVerdict({ graph, test }: { graph: Graph; test: PermissionTest }) {
  if (test.decision === "none") return null;
  const verbs = { allow: "allow it", ask: "ask", deny: "refuse it" };
  const isInstalled = graph.page?.permissions.runtimes.some(({ gate }) => gate.live);
  return (
    <p class="quiet">
      Ambit’s gate would {verbs[test.decision]}: {graph.abbreviateHome(test.reason)}.
      {!isInstalled && " No agent here runs the gate."}
    </p>
  );
}
