import { useState } from "preact/hooks";
import type { QuotedProblem } from "../api.gen";
import type { Mapped } from "../paste/useInputs";
import type { Site } from "../sources/site";
import { useAnswer } from "../useAnswer";
import { ErrorAlert } from "../ViewParts";
import { shownName } from "../words";
import { EditedFileCard, ManualSteps } from "./EditedFileCard";

/** Names a fix without its line, so that one which was left out stays so when the file is edited. */
function keyOf({ file, entry, fix }: QuotedProblem) {
  return JSON.stringify([file, entry, fix]);
}

/** The fixes that have one right answer, each of which can be left out, and the files that they make. */
export function Fixes({ site, mapped }: { site: Site; mapped: Mapped }) {
  const { given, report } = mapped;
  const [skippedKeys, setSkippedKeys] = useState<string[]>([]);
  const fixable = report.problems.filter(({ fix }) => fix);
  const isSkipped = (problem: QuotedProblem) => skippedKeys.includes(keyOf(problem));
  const ask = () => site.ask("fix", { ...given.request, skip: fixable.filter(isSkipped).map(({ id }) => id) });
  const { answer, error, isBusy } = useAnswer(fixable.length > 0 ? ask : undefined, [mapped, skippedKeys]);
  if (fixable.length === 0) return null;

  const setChosen = (problem: QuotedProblem, isChosen: boolean) => {
    const others = skippedKeys.filter((key) => key !== keyOf(problem));
    setSkippedKeys(isChosen ? others : [...others, keyOf(problem)]);
  };
  return (
    <div class="fixes">
      <div>
        <h3>Ambit can fix {fixable.length === 1 ? "this" : `these ${fixable.length}`}</h3>
        {fixable.map((problem) => (
          <label key={problem.id}>
            <input
              type="checkbox"
              checked={!isSkipped(problem)}
              onChange={(event) => setChosen(problem, event.currentTarget.checked)}
            />
            <span>
              {problem.fix}.{" "}
              <small>
                {shownName(problem.file)}, line {problem.line}
              </small>
            </span>
          </label>
        ))}
        <p class="quiet">Every other byte of a file is kept, including what the diff masks.</p>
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
