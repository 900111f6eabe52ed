import type { Concern, OS, Report, RuntimeFiles, RuntimePermissions } from "../api.gen";
import type { Graph } from "../graph";
import { runsUnasked } from "../permissions/outcomes";
import { DecidingLine } from "../permissions/Verdicts";
import type { Scene } from "../scene";
import { countOf } from "../words";
import { hasUnknownAgent } from "./summary";

interface Props {
  scene: Scene;
  report: Report;
  /** Where each agent keeps its files. */
  places: RuntimeFiles[];
  os?: OS;
}

/** For each agent, the kinds of call that it would make without a prompt, and the setting that lets it. */
export function Unasked({ scene, report, places, os = "linux" }: Props) {
  const { runtimes } = report.page.permissions;
  const rulesFileOf = (id: string) => places.find((place) => place.id === id)?.rules[os];
  return (
    <>
      {hasUnknownAgent(report) && (
        <p class="caveat">
          Several agents have a config like this one. Choose yours at the top, to see what it runs unasked and to map
          its own shell, editor and model.
        </p>
      )}
      <div class="unasked">
        {runtimes.map((runtime) => (
          <UnaskedIn
            key={runtime.runtime}
            graph={scene.graph}
            runtime={runtime}
            rulesFile={rulesFileOf(runtime.runtime)}
          />
        ))}
      </div>
      {runtimes.length > 0 && (
        <p>
          <a href={scene.hrefTo({ view: "permissions" })}>See the whole table, and test a command</a>
        </p>
      )}
    </>
  );
}

/** Groups calls by the rule or setting that decides them. */
function groupByCause(calls: Concern[]) {
  const groups = new Map<string, { cause: Concern; titles: string[] }>();
  for (const call of calls) {
    const key = `${call.file} ${call.line} ${call.rule || call.reason}`;
    const group = groups.get(key) ?? { cause: call, titles: [] };
    group.titles.push(call.title);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function UnaskedIn({ graph, runtime, rulesFile }: { graph: Graph; runtime: RuntimePermissions; rulesFile?: string }) {
  const { name, calls, rules, mode } = runtime;
  const unknown = calls.filter(({ outcome }) => outcome === "unknown");
  const groups = groupByCause(calls.filter(runsUnasked));
  const hasOnlyDefaults = rules.length === 0 && !mode.file;
  return (
    <article aria-label={name}>
      <h3>{name}</h3>
      {runtime.runs_any_command && (
        <p class="trouble">
          Any command runs unasked, with no sandbox.{" "}
          {rules.some(({ decision }) => decision !== "allow") && "A script can do what your deny and ask rules name."}
        </p>
      )}
      {groups.length === 0 && unknown.length === 0 && <p>It asks first, or refuses, for every kind of call.</p>}
      {groups.map(({ cause, titles }) => (
        <p key={cause.id} class="chips">
          {titles.map((title) => (
            <span key={title} class="outcome runs-unasked">
              {title}
            </span>
          ))}
          <small>
            {cause.rule ? "by" : graph.abbreviateHome(cause.reason)} <DecidingLine graph={graph} outcome={cause} />
          </small>
        </p>
      ))}
      {unknown[0] && (
        <p class="quiet">
          Unknown for {countOf(unknown.length, "kind")} of call: {unknown[0].reason}.
        </p>
      )}
      {hasOnlyDefaults && rulesFile && (
        <p class="quiet">
          These files set no permissions. If you have <code>{rulesFile}</code>, add it, since its rules would change
          this.
        </p>
      )}
    </article>
  );
}
