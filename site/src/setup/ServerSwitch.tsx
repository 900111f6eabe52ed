import type { Declaration } from "../api.gen";
import type { Graph } from "../graph";
import type { WebServer } from "../sources/web";
import { useChange } from "../useChange";
import { ErrorAlert } from "../ViewParts";

interface Props {
  graph: Graph;
  declaration: Declaration;
  server: WebServer;
}

/** Turns an MCP server on or off in one runtime. The switch moves only once the config file has changed. */
export function ServerSwitch({ graph, declaration, server }: Props) {
  const { runtime, file, name, enabled } = declaration;
  const { busy, error, runChange } = useChange();
  const toggle = () => server.toggleServer({ runtime, file, name, on: !enabled });
  return (
    <>
      <ErrorAlert message={graph.abbreviateHome(error)} />
      <button
        type="button"
        class="switch"
        role="switch"
        aria-label={`${name} in ${graph.runtimeName(runtime)}`}
        aria-checked={enabled}
        aria-disabled={busy}
        onClick={() => runChange(toggle)}
      >
        <i />
        {enabled ? "on" : "off"}
      </button>
    </>
  );
}
