import type { OS, RuntimeFiles } from "../api.gen";
import type { Inputs } from "./useInputs";

const systemNames: Record<OS, string> = { darwin: "macOS", linux: "Linux", windows: "Windows" };

export function AgentOptions({ runtimes }: { runtimes: RuntimeFiles[] }) {
  return runtimes.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
}

/** Menus for the visitor's agent and system. */
export function AgentPicker({ runtimes, inputs }: { runtimes: RuntimeFiles[]; inputs: Inputs }) {
  return (
    <>
      <select
        aria-label="Your agent"
        value={inputs.runtimeId}
        onChange={(event) => inputs.setRuntimeId(event.currentTarget.value)}
      >
        <option value="">Your agent…</option>
        <AgentOptions runtimes={runtimes} />
      </select>
      <select
        aria-label="Your system"
        value={inputs.os}
        onChange={(event) => inputs.setOS(event.currentTarget.value as OS)}
      >
        {Object.entries(systemNames).map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </>
  );
}

/** Where the chosen agent keeps its config on the chosen system. */
export function ConfigPlaces({ runtimes, inputs }: { runtimes: RuntimeFiles[]; inputs: Inputs }) {
  const runtime = runtimes.find(({ id }) => id === inputs.runtimeId);
  const rules = runtime?.rules[inputs.os];
  return (
    <p class="where" aria-live="polite">
      {runtime && (
        <>
          {runtime.name} keeps its servers in <code>{runtime.servers[inputs.os]}</code>
        </>
      )}
      {rules && (
        <>
          {" "}
          and its rules in <code>{rules}</code>
        </>
      )}
    </p>
  );
}
