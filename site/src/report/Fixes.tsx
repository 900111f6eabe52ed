import { useState } from "preact/hooks";
import type { Mapped } from "../paste/useInputs";
import type { Site } from "../sources/site";
import { useAnswer } from "../useAnswer";
import { ErrorAlert } from "../ViewParts";
import { shownName } from "../words";
import { EditedFileCard, ManualSteps } from "./EditedFileCard";

/** The fixes that have one right answer, each of which can be left out, and the files that they make. */
export function Fixes({ site, mapped }: { site: Site; mapped: Mapped }) {
  const { given, report } = mapped;
  const [skip, setSkip] = useState<string[]>([]);
  const fixable = report.problems.filter(({ fix }) => fix);
  const ask = () => site.ask("fix", { ...given.request, in: report.page.chart.in, skip });
  const { answer, error, isBusy } = useAnswer(fixable.length > 0 ? ask : undefined, [mapped, skip]);
  if (fixable.length === 0) return null;

  const setChosen = (id: string, isChosen: boolean) => {
    setSkip(isChosen ? skip.filter((other) => other !== id) : [...skip, id]);
  };
  return (
    <div class="fixes">
      <div>
        <h3>Ambit can fix {fixable.length === 1 ? "this" : `these ${fixable.length}`}</h3>
        {fixable.map(({ id, fix, file, line }) => (
          <label key={id}>
            <input
              type="checkbox"
              checked={!skip.includes(id)}
              onChange={(event) => setChosen(id, event.currentTarget.checked)}
            />
            <span>
              {fix}.{" "}
              <small>
                {shownName(file)}, line {line}
              </small>
            </span>
          </label>
        ))}
        <p class="quiet">Every other byte of a file is kept. The diff hides your keys, and the file has them.</p>
      </div>
      {/* A file from before the last change must not be taken for the current one. */}
      <div inert={isBusy}>
        <ErrorAlert message={error} />
        <ManualSteps steps={answer?.left ?? []} />
        {answer?.files.map((file) => (
          <EditedFileCard key={file.file} file={file} caption={`${shownName(file.file)}, fixed`} />
        ))}
      </div>
    </div>
  );
}
