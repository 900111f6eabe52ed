import type { OS, RuntimeFiles } from "../api.gen";

const systemNames: Record<OS, string> = { darwin: "macOS", linux: "Linux", windows: "Windows" };

export function detectOS(): OS {
  if (navigator.userAgent.includes("Windows")) return "windows";
  if (navigator.userAgent.includes("Mac")) return "darwin";
  return "linux";
}

interface Props {
  runtimes: RuntimeFiles[];
  /** Empty if the core should detect the agent. */
  runtimeId: string;
  setRuntimeId: (id: string) => void;
  os: OS;
  setOS: (os: OS) => void;
}

/** Menus for the visitor's agent and system, and the place where that agent keeps its config. */
export function AgentPicker({ runtimes, runtimeId, setRuntimeId, os, setOS }: Props) {
  const runtime = runtimes.find(({ id }) => id === runtimeId);
  return (
    <>
      <div class="pair">
        <label>
          Your agent
          <select autofocus value={runtimeId} onChange={(event) => setRuntimeId(event.currentTarget.value)}>
            <option value="">Detect automatically</option>
            {runtimes.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label>
          Your system
          <select value={os} onChange={(event) => setOS(event.currentTarget.value as OS)}>
            {Object.entries(systemNames).map(([id, name]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
      </div>
      <p class="where" aria-live="polite">
        {runtime ? (
          <>
            {runtime.name} keeps its servers in <code>{runtime[os]}</code>
          </>
        ) : (
          "Choose your agent to see where its config is, and to map its shell and model."
        )}
      </p>
    </>
  );
}
