import type { Page } from "../api.gen";
import { CodeBlock } from "../CodeBlock";
import type { Scene } from "../scene";
import type { WebServer } from "../sources/web";
import { ViewHeader } from "../ViewParts";
import { countOf, noConfigFound } from "../words";
import { EntryTables } from "./EntryTables";
import { Environment } from "./Environment";
import { Problems } from "./Problems";
import { ServersByAgent } from "./ServersByAgent";
import { UsageGaps } from "./UsageGaps";
import { Weights } from "./Weights";

const allEntries = { id: "", name: "All entries" };
const sections = [
  allEntries,
  { id: "agents", name: "By agent" },
  { id: "problems", name: "Problems" },
  { id: "weight", name: "Weight" },
  { id: "briefing", name: "Briefing" },
  { id: "environment", name: "Environment" },
];

interface Props {
  scene: Scene;
  page: Page;
  server?: WebServer;
}

export function SetupView({ scene, page, server }: Props) {
  const { entries, problems } = page.setup;
  const isEmpty: Record<string, boolean> = {
    agents: page.comparison.runtimes.length === 0,
    problems: problems.length === 0,
    // Weights come from the machine's own files and checks, which neither a paste nor --config has.
    weight: !server || !(page.changeable || page.chart.sample),
  };
  const available = sections.filter(({ id }) => !isEmpty[id]);
  const changer = page.changeable ? server : undefined;
  const current = available.find(({ id }) => id === scene.route.section) ?? allEntries;
  const onCount = entries.filter(({ enabled }) => enabled).length;
  const title = `${countOf(entries.length, "entry")}, ${onCount} on, and ${countOf(problems.length, "problem")}.`;
  return (
    <section class="view setup">
      <ViewHeader sampleLabel={page.chart.sample && "Sample setup"} title={title} />
      <nav aria-label="Sections">
        {available.map(({ id, name }) => (
          <a
            key={id}
            href={scene.hrefTo({ view: "setup", section: id })}
            aria-current={id === current.id ? "page" : undefined}
          >
            {name}
          </a>
        ))}
      </nav>
      {current === allEntries && <AllEntries scene={scene} page={page} server={changer} />}
      {current.id === "agents" && <ServersByAgent scene={scene} comparison={page.comparison} />}
      {current.id === "weight" && server && <Weights graph={scene.graph} server={server} />}
      {current.id === "problems" && <Problems graph={scene.graph} problems={problems} />}
      {current.id === "briefing" && <Briefing text={page.briefing} />}
      {current.id === "environment" && <Environment scene={scene} page={page} server={changer} />}
    </section>
  );
}

function AllEntries({ scene, page, server }: Props) {
  const { entries, problems } = page.setup;
  return (
    <>
      <Problems graph={scene.graph} problems={problems} />
      {entries.length === 0 && <p class="quiet">{noConfigFound}</p>}
      <EntryTables scene={scene} entries={entries} server={server} />
      <UsageGaps scene={scene} account={page.account} />
    </>
  );
}

function Briefing({ text }: { text: string }) {
  return (
    <div class="briefing">
      <p class="quiet">A connected agent is told exactly this about the setup.</p>
      <CodeBlock caption="ambit briefing" text={text} />
    </div>
  );
}
