import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Page } from "./api.gen";
import { CurrentView } from "./CurrentView";
import { Frame } from "./Frame";
import { Graph } from "./graph";
import { MapSection } from "./map/MapSection";
import { Navigation } from "./Navigation";
import type { TestCall } from "./permissions/CallTester";
import { hrefFor, type Navigate, type Route, useRoute } from "./route";
import { Scene } from "./scene";
import { connectToServer, type Update, type WebServer } from "./sources/web";
import { StartTour, Tour } from "./Tour";
import { ErrorAlert } from "./ViewParts";
import { Warnings } from "./Warnings";

/** The page as "ambit web" serves it. */
export function WebApp() {
  const [route, navigate] = useRoute();
  const [{ page, error }, setUpdate] = useState<Update>({});
  const server = useMemo(() => connectToServer(setUpdate, route.in), []);

  // The first page says which agent "ambit web --in" has named. From then on the route decides.
  const hasPage = page !== undefined;
  const hasAdoptedAgent = useRef(route.in !== undefined);
  useEffect(() => {
    if (hasAdoptedAgent.current) {
      server.narrowTo(route.in ?? "");
    } else if (hasPage) {
      hasAdoptedAgent.current = true;
      navigate({ in: page.chart.in ?? "" }, { replace: true });
    }
  }, [route.in, hasPage]);

  if (!page) {
    return (
      <main class="alone">
        {error} {error && route.in && <a href={hrefFor({})}>Show all agents</a>}
      </main>
    );
  }
  return <Views page={page} error={error} server={server} route={route} navigate={navigate} />;
}

interface ViewsProps {
  page: Page;
  error?: string;
  server: WebServer;
  route: Route;
  navigate: Navigate;
}

function Views({ page, error, server, route, navigate }: ViewsProps) {
  const graph = useMemo(() => new Graph(page.chart, page), [page]);
  const scene = new Scene(graph, route, navigate);
  const testCall: TestCall = (kind, command) => server.ask("permissions_test", { kind, command });
  return (
    <Frame scene={scene} navigation={<Navigation scene={scene} page={page} />}>
      <ErrorAlert message={error} />
      <Warnings graph={graph} />
      {page.chart.sample && <Tour scene={scene} />}
      <CurrentView scene={scene} page={page} testCall={testCall} server={server}>
        <MapSection scene={scene} aside={page.chart.sample && <StartTour scene={scene} />} />
      </CurrentView>
    </Frame>
  );
}
