import { formatNumber } from "../amounts";
import type { Declaration, Entry, Kind } from "../api.gen";
import { CodeBlock } from "../CodeBlock";
import { CheckHistory, CheckResult } from "../panel/Checks";
import { Chip } from "../panel/Chips";
import { Declarations, EntryNotes } from "../panel/Declarations";
import type { Scene } from "../scene";
import type { WebServer } from "../sources/web";
import { kindName, notLoadedName } from "../words";
import { ServerSwitch } from "./ServerSwitch";

const checkableKinds: Kind[] = ["mcp", "model", "tool", "device", "service"];

/** The kinds of `entries`: servers first, and the others in the order in which they appear. */
function kindsOf(entries: Entry[]): Kind[] {
  const kinds = new Set(entries.map(({ kind }) => kind));
  const others = [...kinds].filter((kind) => kind !== "mcp");
  return kinds.has("mcp") ? ["mcp", ...others] : others;
}

/** A table for each kind of entry. */
export function EntryTables({ scene, entries, server }: { scene: Scene; entries: Entry[]; server?: WebServer }) {
  return (
    <>
      {kindsOf(entries).map((kind) => (
        <table key={kind} class="entries">
          <thead>
            <tr>
              <th scope="col">{kindName(kind)}s</th>
              <th scope="col">state</th>
              <th scope="col">checks</th>
              <th scope="col">listed by</th>
              <th scope="col">provides</th>
            </tr>
          </thead>
          <tbody>
            {entries
              .filter((entry) => entry.kind === kind)
              .map((entry) => (
                <EntryRow key={entry.id} scene={scene} entry={entry} server={server} />
              ))}
          </tbody>
        </table>
      ))}
    </>
  );
}

interface RowProps {
  scene: Scene;
  entry: Entry;
  server?: WebServer;
}

function EntryRow({ scene, entry, server }: RowProps) {
  return (
    <tr>
      <th scope="row">
        <button type="button" class="link" onClick={() => scene.select(entry.id)}>
          {entry.name}
        </button>
        {entry.kind === "mcp" && <code>{entry.identity}</code>}
      </th>
      <StateCell scene={scene} entry={entry} />
      <ChecksCell scene={scene} entry={entry} />
      <ListedByCell scene={scene} entry={entry} server={server} />
      <ProvidesCell scene={scene} entry={entry} />
    </tr>
  );
}

function StateCell({ scene, entry }: RowProps) {
  let state = entry.enabled ? { mark: "reached", name: "on" } : { mark: "blocked", name: "off" };
  if (scene.graph.notLoaded.has(entry.id)) state = { mark: "not-loaded", name: notLoadedName };
  return (
    <td class="state">
      <i class={`mark ${state.mark}`} />
      {state.name}
    </td>
  );
}

function ChecksCell({ scene, entry }: RowProps) {
  const isCheckable = checkableKinds.includes(entry.kind) || entry.check !== undefined;
  const wasNeverCalled = scene.graph.page?.account.never_called.some(({ id }) => id === entry.id);
  return (
    <td class="checked">
      {isCheckable && <CheckHistory entry={entry} />}
      {entry.tokens && <small>about {formatNumber(entry.tokens)} tokens</small>}
      {wasNeverCalled && <small>never called</small>}
    </td>
  );
}

function ListedByCell({ scene, entry, server }: RowProps) {
  const { graph } = scene;
  const { check } = entry;
  const checkNeedsAttention = check && (check.outcome !== "passed" || check.findings.length > 0);
  const renderSwitch = (declaration: Declaration) => {
    if (!server || !declaration.switch) return null;
    return <ServerSwitch graph={graph} declaration={declaration} server={server} />;
  };
  return (
    <td>
      <Declarations graph={graph} entry={entry} renderControl={renderSwitch} />
      <EntryNotes graph={graph} entry={entry} />
      {checkNeedsAttention && <CheckResult graph={graph} check={check} />}
    </td>
  );
}

function ProvidesCell({ scene, entry }: RowProps) {
  // Every server provides Tool Protocol, so that chip would say nothing about this one.
  const isImplied = (id: string) => entry.kind === "mcp" && id === "combo:tool-protocol";
  const capabilities = scene.graph.nodes(entry.provides.filter((id) => !isImplied(id)));
  const noteFor = (id: string) => (entry.guessed.includes(id) ? "a guess" : undefined);
  return (
    <td>
      <div class="chips">
        {capabilities.map((node) => (
          <Chip key={node.id} scene={scene} node={node} note={noteFor(node.id)} />
        ))}
        {capabilities.length === 0 && entry.gives && <small>{entry.gives}, which is not on the map</small>}
      </div>
      {entry.unknown && (
        <CodeBlock caption="Unknown. Say what it provides in ambit.toml:" text={`[provides]\n${entry.placement}`} />
      )}
    </td>
  );
}
