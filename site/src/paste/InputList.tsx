import type { GivenFile, Report, RuntimeFiles } from "../api.gen";
import { shownName } from "../words";
import { AgentOptions } from "./AgentPicker";
import { type Input, isPaste } from "./inputs";
import type { Inputs, Mapped } from "./useInputs";

interface Props {
  runtimes: RuntimeFiles[];
  inputs: Inputs;
  mapped?: Mapped;
}

/** Each paste and file that is on the map, with the agent that it is read for. */
export function InputList({ runtimes, inputs, mapped }: Props) {
  const readAs = (input: Input) => mapped?.report.files[mapped.given.inputs.findIndex(({ id }) => id === input.id)];
  return (
    <ul class="inputs" aria-label="Your files">
      {inputs.given?.inputs.map((input) => {
        const file = readAs(input);
        const name = input.config.path ?? shownName(file?.name ?? "(pasted)");
        return (
          <li key={input.id}>
            <span class="name">{name}</span>
            {file && mapped && <StateBadge input={input} file={file} report={mapped.report} />}
            {file?.use === "project" && <small>a project’s file</small>}
            {file?.use === "ambit" && <small>Ambit’s settings</small>}
            {file?.use === "config" && (
              <select
                class={file.runtime ? undefined : "unanswered"}
                aria-label={`Agent of ${name}`}
                value={input.config.runtime ?? file.runtime ?? ""}
                onChange={(event) => inputs.change(input.id, { runtime: event.currentTarget.value })}
              >
                {!file.runtime && <option value="">Which agent?</option>}
                <AgentOptions runtimes={runtimes} />
              </select>
            )}
            <button type="button" class="round" aria-label={`Remove ${name}`} onClick={() => inputs.remove(input.id)}>
              ×
            </button>
          </li>
        );
      })}
    </ul>
  );
}

/** Marks a file that was not read or that its agent rejects, and an agent that is a guess. */
function StateBadge({ input, file, report }: { input: Input; file: GivenFile; report: Report }) {
  const problems = report.problems.filter((problem) => problem.file === file.name);
  if (problems.some(({ code }) => code === "file-unreadable")) return <span class="badge bad">not read</span>;
  const isRejected = problems.some((problem) => problem.rejects_file);
  // The agent that the visitor named is no guess for their paste, but a file may be from any agent that they have.
  const isGuess = file.basis === "guess" || (file.basis === "likely" && !isPaste(input));
  return (
    <>
      {isRejected && <span class="badge bad">rejected</span>}
      {isGuess && (
        <span class="badge" title="Several agents have a file like this. Choose another if the guess is wrong.">
          a guess
        </span>
      )}
    </>
  );
}
