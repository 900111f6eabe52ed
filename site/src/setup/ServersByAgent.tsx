import type { Comparison, ComparisonRow, Presence } from "../api.gen";
import type { Scene } from "../scene";
import { WideTable } from "../ViewParts";
import { countOf, notLoadedName } from "../words";

const presences: Record<Presence, { mark: string; name: string }> = {
  yes: { mark: "reached", name: "on" },
  partly: { mark: "reached", name: "on" },
  failing: { mark: "failing", name: "failing" },
  rejected: { mark: "not-loaded", name: notLoadedName },
  off: { mark: "blocked", name: "off" },
  no: { mark: "", name: "–" },
};

/** Which agent has which server, and which copies of a server have drifted from the others. */
export function ServersByAgent({ scene, comparison }: { scene: Scene; comparison: Comparison }) {
  const { runtimes, servers } = comparison;
  if (servers.length === 0) return <p>No agent has a server.</p>;
  const drifts = servers.flatMap(({ drift = {} }) => Object.entries(drift));
  const nameOf = (id: string) => runtimes.find((runtime) => runtime.id === id)?.name ?? id;
  return (
    <>
      <p>
        {drifts.length === 0
          ? "No copy of a server differs from its copy in another agent."
          : `Drift marks ${countOf(drifts.length, "copy")} of a server that another agent starts differently.`}
      </p>
      <WideTable label="Servers by agent">
        <thead>
          <tr>
            <th scope="col">server</th>
            {runtimes.map(({ id, name }) => (
              <th key={id} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {servers.map((server) => (
            <tr key={server.id}>
              <th scope="row">{server.id.replace(/^mcp:/, "")}</th>
              {runtimes.map(({ id }) => (
                <PresenceCell key={id} server={server} runtime={id} />
              ))}
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">capabilities reached</th>
            {runtimes.map(({ id, reached }) => (
              <td key={id}>{reached}</td>
            ))}
          </tr>
        </tfoot>
      </WideTable>
      {drifts.length > 0 && (
        <ul class="problems" aria-label="Drift">
          {drifts.map(([runtime, message]) => (
            <li key={runtime + message}>
              <b>Drift in {nameOf(runtime)}</b>
              <span>{scene.graph.abbreviateHome(message)}</span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function PresenceCell({ server, runtime }: { server: ComparisonRow; runtime: string }) {
  const { mark, name } = presences[server.by_runtime[runtime] ?? "no"];
  return (
    <td>
      {mark && <i class={`mark ${mark}`} />} {name} {server.drift?.[runtime] && <span class="badge">drift</span>}
    </td>
  );
}
