// The entry point of a snapshot. It has a bundle of its own, with only the map, so that the file which a person
// sends holds no example of a config or an address.
import { render } from "preact";
import type { Chart } from "./api.gen";
import { Frame } from "./Frame";
import { Graph } from "./graph";
import { MapSection } from "./map/MapSection";
import { useRoute } from "./route";
import { Scene } from "./scene";

function Snapshot({ graph }: { graph: Graph }) {
  const [route, navigate] = useRoute();
  const scene = new Scene(graph, route, navigate);
  return (
    <Frame
      scene={scene}
      footer="This snapshot was made by “ambit share”. It holds only names and states, and uses no network."
    >
      <MapSection scene={scene} />
    </Frame>
  );
}

const chart: Chart = JSON.parse(document.getElementById("chart")?.textContent ?? "");
const root = document.getElementById("app");
if (root) render(<Snapshot graph={new Graph(chart)} />, root);
