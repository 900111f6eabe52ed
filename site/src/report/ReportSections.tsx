import { MapSection } from "../map/MapSection";
import type { Mapped } from "../paste/useInputs";
import type { Scene } from "../scene";
import type { Site } from "../sources/site";
import { Section } from "../ViewParts";
import { Convert } from "./Convert";
import { Fixes } from "./Fixes";
import { ProblemList } from "./ProblemList";
import { hasMap } from "./summary";
import { Unasked } from "./Unasked";

interface Props {
  site: Site;
  scene: Scene;
  mapped: Mapped;
}

/** The report on a paste: what is broken or unsafe, what runs unasked, the map with its next steps, and converting. */
export function ReportSections({ site, scene, mapped }: Props) {
  const { report } = mapped;
  const hasProjectFile = report.files.some(({ use }) => use === "project");
  const hasServers = report.page.comparison.servers.length > 0;
  return (
    <>
      <div class="report">
        <Section title="Broken or unsafe">
          <ProblemList mapped={mapped} />
          <Fixes site={site} mapped={mapped} />
        </Section>
        {hasMap(report) && (
          <Section title="What runs unasked">
            <Unasked scene={scene} report={report} places={site.start.runtimes} os={mapped.given.request.os} />
          </Section>
        )}
      </div>
      {hasMap(report) && <MapSection scene={scene} isUnderTitle />}
      <div class="report">
        {hasMap(report) && !hasProjectFile && (
          <p class="caveat">
            These steps are general. Add your project’s package.json, requirements.txt, go.mod or the like, and they
            become its own.
          </p>
        )}
        {hasServers && (
          <Section title="Use these servers in another agent">
            <Convert site={site} mapped={mapped} />
          </Section>
        )}
      </div>
    </>
  );
}
