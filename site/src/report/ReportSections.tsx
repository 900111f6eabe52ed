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

/** The part of a report that comes before the map: what is broken or unsafe, and what runs unasked. */
export function ReportAboveMap({ site, scene, mapped }: Props) {
  const { report, given } = mapped;
  return (
    <div class="report">
      <Section title="Broken or unsafe">
        <ProblemList mapped={mapped} />
        <Fixes site={site} mapped={mapped} />
      </Section>
      {hasMap(report) && (
        <Section title="What runs unasked">
          <Unasked scene={scene} report={report} places={site.start.runtimes} os={given.request.os} />
        </Section>
      )}
    </div>
  );
}

/** The part of a report that follows the map and its next steps. */
export function ReportBelowMap({ site, mapped }: { site: Site; mapped: Mapped }) {
  const { report } = mapped;
  if (!hasMap(report)) return null;
  const hasProjectFile = report.files.some(({ use }) => use === "project");
  return (
    <div class="report">
      {!hasProjectFile && (
        <p class="caveat">
          These steps are general. Add your project’s package.json, requirements.txt, go.mod or the like, and they
          become its own.
        </p>
      )}
      {report.page.comparison.servers.length > 0 && (
        <Section title="Use these servers in another agent">
          <Convert site={site} mapped={mapped} />
        </Section>
      )}
    </div>
  );
}
