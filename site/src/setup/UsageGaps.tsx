import { formatNumber } from "../amounts";
import type { LedgerSummary, Ref, ToolSummary } from "../api.gen";
import { Chip } from "../panel/Chips";
import type { Scene } from "../scene";
import { Section } from "../ViewParts";

/** Where the setup and the logs disagree: tools that were used but are not on the map, and servers never used. */
export function UsageGaps({ scene, account }: { scene: Scene; account: LedgerSummary }) {
  return (
    <div class="parts">
      {account.uncovered.length > 0 && <UnmappedTools tools={account.uncovered} />}
      {account.never_called.length > 0 && <UnusedServers scene={scene} servers={account.never_called} />}
    </div>
  );
}

function UnmappedTools({ tools }: { tools: ToolSummary[] }) {
  return (
    <Section title="Used, but not on the map">
      <p class="quiet">Agents ran these tools, but nothing on the map provides them.</p>
      <table class="figures numbers">
        <thead>
          <tr>
            <th scope="col">tool</th>
            <th scope="col">runs</th>
            <th scope="col">failures</th>
          </tr>
        </thead>
        <tbody>
          {tools.map(({ name, tool_runs, failures }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{formatNumber(tool_runs)}</td>
              <td>{formatNumber(failures)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}

function UnusedServers({ scene, servers }: { scene: Scene; servers: Ref[] }) {
  const nodes = scene.graph.nodes(servers.map(({ id }) => id));
  return (
    <Section title="Never called">
      <p class="quiet">These servers are on, but the logs show no call to them.</p>
      <div class="chips">
        {nodes.map((node) => (
          <Chip key={node.id} scene={scene} node={node} />
        ))}
      </div>
    </Section>
  );
}
