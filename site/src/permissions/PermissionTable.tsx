import { useState } from "preact/hooks";
import type { Concern, GateState, RuntimePermissions } from "../api.gen";
import type { Graph } from "../graph";
import { WideTable } from "../ViewParts";
import { OutcomeLabel, Verdicts } from "./Verdicts";

function describeGate({ live, file, supported }: GateState) {
  if (live) return "live";
  if (file) return "off";
  return supported ? "not installed" : "not possible";
}

function countRules({ rules }: RuntimePermissions) {
  const counts = ["deny", "ask", "allow"].map((decision) => ({
    decision,
    count: rules.filter((rule) => rule.decision === decision).length,
  }));
  const present = counts.filter(({ count }) => count > 0);
  return present.map(({ count, decision }) => `${count} ${decision}`).join(", ") || "none";
}

const settings: Record<string, (runtime: RuntimePermissions) => string> = {
  mode: ({ mode }) => mode.value || "default",
  sandbox: ({ sandbox }) => sandbox.value || "none",
  "its rules": countRules,
  "Ambit’s gate": ({ gate }) => describeGate(gate),
};

/** A column for each agent: its settings, and then what happens to each kind of call. */
export function PermissionTable({ graph, runtimes }: { graph: Graph; runtimes: RuntimePermissions[] }) {
  const titles = new Map(runtimes.flatMap(({ calls }) => calls.map(({ id, title }) => [id, title])));
  return (
    <WideTable label="Permissions by agent">
      <thead>
        <tr>
          <th scope="col">setting or call</th>
          {runtimes.map(({ runtime, name }) => (
            <th key={runtime} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody class="settings">
        {Object.entries(settings).map(([title, describe]) => (
          <tr key={title}>
            <th scope="row">{title}</th>
            {runtimes.map((runtime) => (
              <td key={runtime.runtime}>{describe(runtime)}</td>
            ))}
          </tr>
        ))}
      </tbody>
      <tbody class="calls">
        {[...titles].map(([id, title]) => (
          <CallRow
            key={id}
            graph={graph}
            title={title}
            cells={runtimes.map(({ calls }) => calls.find((call) => call.id === id))}
          />
        ))}
      </tbody>
    </WideTable>
  );
}

/** One kind of call, which opens to say why. A cell is undefined for an agent that lacks the server. */
function CallRow({ graph, title, cells }: { graph: Graph; title: string; cells: (Concern | undefined)[] }) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <tr>
        <th scope="row">
          <button type="button" class="link" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
            {title}
          </button>
        </th>
        {cells.map((cell, i) => (
          <td key={i}>
            {cell ? <OutcomeLabel outcome={cell} /> : "–"}
            {cell && cell.outcome !== cell.decision && <small> by the gate</small>}
          </td>
        ))}
      </tr>
      {isOpen && (
        <tr class="why">
          <td colSpan={cells.length + 1}>
            <Verdicts graph={graph} outcomes={cells.filter((cell) => cell !== undefined)} />
          </td>
        </tr>
      )}
    </>
  );
}
