import type { Entry, Page } from "../api.gen";
import { CodeBlock } from "../CodeBlock";
import type { Scene } from "../scene";
import type { WebServer } from "../sources/web";
import { Section } from "../ViewParts";
import { EntryTables } from "./EntryTables";
import { Problems } from "./Problems";

const exampleDevices = `[devices.nas]
url = "tcp://nas.local:22"        # passes if it connects

[services.qdrant]
url = "http://localhost:6333"     # passes on a status below 500
device = "nas"
used_by = ["mcp:qdrant"]`;

interface Props {
  scene: Scene;
  page: Page;
  server?: WebServer;
}

/** The section of My Setup for the current repository's entries, and for the declared devices and services. */
export function Environment({ scene, page, server }: Props) {
  return (
    <>
      <Section title="This repository">
        <RepositoryEntries scene={scene} page={page} server={server} />
      </Section>
      <Section title="Devices and services">
        <DevicesAndServices scene={scene} page={page} />
      </Section>
    </>
  );
}

function isRepositoryEntry({ declared }: Entry) {
  return declared.some(({ scope }) => scope === "project" || scope === "local");
}

function RepositoryEntries({ scene, page, server }: Props) {
  const { project, setup } = page;
  const entries = setup.entries.filter(isRepositoryEntry);
  const problems = project ? setup.problems.filter(({ file }) => file.startsWith(`${project}/`)) : [];
  return (
    <>
      <p class="quiet">
        {entries.length === 0 ? "No entry is" : "These entries are"} declared just for{" "}
        {project ? <code>{scene.graph.abbreviateHome(project)}</code> : "this repository"}.
      </p>
      <Problems graph={scene.graph} problems={problems} />
      <EntryTables scene={scene} entries={entries} server={server} />
    </>
  );
}

function DevicesAndServices({ scene, page }: Props) {
  const entries = page.setup.entries.filter(({ kind }) => kind === "device" || kind === "service");
  if (entries.length === 0) {
    return (
      <div class="absent">
        <p class="quiet">
          No device or service is declared. Declare one, and “ambit incidents” checks that it answers.
        </p>
        <CodeBlock caption="For example, in ambit.toml" text={exampleDevices} />
      </div>
    );
  }
  return (
    <>
      <p class="quiet">“ambit incidents” checks that these devices and services answer.</p>
      <EntryTables scene={scene} entries={entries} />
    </>
  );
}
