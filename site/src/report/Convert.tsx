import { useState } from "preact/hooks";
import { AgentOptions } from "../paste/AgentPicker";
import type { Mapped } from "../paste/useInputs";
import type { Site } from "../sources/site";
import { useAnswer } from "../useAnswer";
import { ErrorAlert } from "../ViewParts";
import { shownName } from "../words";
import { EditedFileCard, ManualSteps } from "./EditedFileCard";

/** Writes the given servers in another agent's format, into that agent's own file if it is among the given ones. */
export function Convert({ site, mapped }: { site: Site; mapped: Mapped }) {
  const [to, setTo] = useState("");
  const ask = () => site.ask("convert", { ...mapped.given.request, to });
  const { answer, error, isBusy } = useAnswer(to ? ask : undefined, [mapped, to]);
  const { runtimes } = site.start;
  const name = runtimes.find(({ id }) => id === to)?.name;
  const hasNothing = answer?.files.length === 0 && answer.left.length === 0;
  return (
    <div class="convert">
      <label>
        Convert for{" "}
        <select value={to} onChange={(event) => setTo(event.currentTarget.value)}>
          <option value="">Choose an agent</option>
          <AgentOptions runtimes={runtimes} />
        </select>
      </label>
      <div inert={isBusy}>
        <ErrorAlert message={error} />
        {hasNothing && <p>{name} has all of these servers already.</p>}
        {answer?.files.some((file) => file.new) && (
          <p class="caveat">
            If you have this file already, do not overwrite it. Add it above, and the servers go into it with every
            other byte kept.
          </p>
        )}
        <ManualSteps steps={answer?.left ?? []} />
        {answer?.files.map((file) => (
          <EditedFileCard
            key={file.file}
            file={file}
            caption={file.new ? `${file.file}, new` : `${shownName(file.file)}, with the servers added`}
          />
        ))}
      </div>
    </div>
  );
}
