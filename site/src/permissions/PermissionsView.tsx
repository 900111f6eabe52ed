import type { Page, Permissions, RuntimePermissions } from "../api.gen";
import type { Graph } from "../graph";
import type { Scene } from "../scene";
import type { WebServer } from "../sources/web";
import { ErrorAlert, Section, ViewHeader } from "../ViewParts";
import { countOf, formatPosition, listNames } from "../words";
import { CallTester, type TestCall } from "./CallTester";
import { PermissionTable } from "./PermissionTable";
import { SuggestedRules } from "./SuggestedRules";
import { DecidingLine } from "./Verdicts";

interface Props {
  scene: Scene;
  page: Page;
  testCall: TestCall;
  /** Set only under "ambit web". */
  server?: WebServer;
}

function titleOf(runtimes: RuntimePermissions[]) {
  if (runtimes.length === 0) return "No agent is known, so Ambit cannot say what runs unasked.";
  const unbounded = runtimes.filter((runtime) => runtime.runs_any_command);
  if (unbounded.length > 0) return `Any command runs unasked, with no sandbox, in ${listNames(unbounded, 4)}.`;
  return "What each agent would do without asking you.";
}

export function PermissionsView({ scene, page, testCall, server }: Props) {
  const { graph } = scene;
  const { permissions } = page;
  const { runtimes, trouble } = permissions;
  const isFromGivenFiles = !page.changeable && !page.chart.sample;
  return (
    <section class="view">
      <ViewHeader sampleLabel={page.chart.sample && "Sample setup"} title={titleOf(runtimes)} />
      {runtimes.some((runtime) => runtime.runs_any_command) && (
        <p>An agent can do all that is listed below that way, whatever a row says.</p>
      )}
      {isFromGivenFiles && (
        <p class="caveat">
          {runtimes.length === 0
            ? "Say which agent each config belongs to, and this view shows what that agent would do."
            : "This goes by the files that you gave. A rule in any other file of the agent’s would change it."}
        </p>
      )}
      {trouble && (
        <ErrorAlert message={`The gate asks about every call until this is fixed: ${graph.abbreviateHome(trouble)}`} />
      )}
      {runtimes.length > 0 && (
        <>
          <Section title="Test a call">
            <CallTester graph={graph} testCall={testCall} />
          </Section>
          <Mistakes graph={graph} permissions={permissions} />
          <Section title="By agent">
            <p class="quiet">Open a row to see why, with the rule and the line that decide.</p>
            <PermissionTable graph={graph} runtimes={runtimes} />
            <Notes graph={graph} runtimes={runtimes} />
          </Section>
        </>
      )}
      {server && !isFromGivenFiles && (
        <Section title="Suggested rules">
          <SuggestedRules graph={graph} server={server} />
        </Section>
      )}
      <Rules graph={graph} permissions={permissions} />
    </section>
  );
}

function Mistakes({ graph, permissions }: { graph: Graph; permissions: Permissions }) {
  if (permissions.problems.length === 0) return null;
  return (
    <Section title="Mistakes in the rules">
      <ul class="problems">
        {permissions.problems.map((problem) => (
          <li key={formatPosition(problem) + problem.message}>
            <code>{graph.abbreviateHome(formatPosition(problem))}</code>
            <span>{graph.abbreviateHome(`${problem.message}. Fix: ${problem.fix}.`)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** Explains the words in the table that need it. */
function Notes({ graph, runtimes }: { graph: Graph; runtimes: RuntimePermissions[] }) {
  const notes = new Set<string>();
  for (const { name, calls, gate } of runtimes) {
    if (gate.off) notes.add(`The gate is off in ${name}: ${gate.off}.`);
    for (const call of calls) {
      if (call.outcome === "unknown") notes.add(`Unknown in ${name}: ${call.reason}.`);
    }
  }
  if (runtimes.some(({ calls }) => calls.some((call) => call.stopped_by_sandbox))) {
    notes.add("A sandboxed call starts unasked, and the sandbox then stops it.");
  }
  const documented = runtimes.filter((runtime) => runtime.from_documentation);
  if (documented.length > 0) {
    notes.add(`Read from documentation, and not tested against the agent: ${listNames(documented, runtimes.length)}.`);
  }
  notes.add("A flag at launch, or a mode that you pick in a session, can change any of this.");
  return (
    <ul class="notes quiet">
      {[...notes].map((note) => (
        <li key={note}>{graph.abbreviateHome(note)}</li>
      ))}
    </ul>
  );
}

/** Every rule that is in effect, each agent's and Ambit's own. */
function Rules({ graph, permissions }: { graph: Graph; permissions: Permissions }) {
  const ownRules = (["deny", "ask", "allow"] as const).flatMap((decision) =>
    permissions[decision].map((rule) => ({ ...rule, decision })),
  );
  const owners = [...permissions.runtimes, { name: "Ambit’s gate", rules: ownRules }];
  const withRules = owners.filter(({ rules }) => rules.length > 0);
  if (withRules.length === 0) return null;
  return (
    <Section title="Rules in effect">
      {withRules.map(({ name, rules }) => (
        <details key={name} class="rules">
          <summary>
            {name}: {countOf(rules.length, "rule")}
          </summary>
          <ul>
            {rules.map((rule, i) => (
              <li key={i}>
                <b>{rule.decision}</b> <DecidingLine graph={graph} outcome={rule} />
              </li>
            ))}
          </ul>
        </details>
      ))}
    </Section>
  );
}
