import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { AuditView } from "./AuditView";
import type { Page } from "./api.gen";
import { CostView } from "./cost/CostView";
import { Graph } from "./graph";
import { Header } from "./Header";
import { Headline } from "./Headline";
import { HelpDialog } from "./HelpDialog";
import { MapView } from "./map/MapView";
import { Panel } from "./panel/Panel";
import { PasteDialog } from "./paste/PasteDialog";
import { ProposalsView } from "./proposals/ProposalsView";
import { useRoute } from "./route";
import { Scene } from "./scene";
import { SetupView } from "./setup/SetupView";
import type { Site } from "./sources/site";
import type { WebServer } from "./sources/web";
import { useKeys } from "./useKeys";
import { ErrorAlert } from "./ViewParts";
import { currentView, stepView } from "./views";
import { UnreadView, Warnings } from "./Warnings";

interface Props {
  /** The graph from the page's source. On the static site it is the sample, which a pasted setup replaces. */
  sourceGraph: Graph;
  /** Set only on the static site. */
  site?: Site;
  /** Set only where the page may change something. */
  server?: WebServer;
  error?: string;
}

/** The ids that could reveal something about a pasted setup: all but those of the built-in capabilities. */
function privateIdsOf(pasted: Graph | undefined, sample: Graph) {
  const ids = pasted?.chart.nodes.map(({ id }) => id) ?? [];
  return ids.filter((id) => sample.node(id)?.kind !== "combo");
}

/** Ends the tour, or else closes the innermost thing that is open. */
function closeOneLayer(scene: Scene) {
  if (scene.route.tour) {
    scene.clearSelection();
    return;
  }
  const innermostFirst = ["sim", "focus", "node", "at", "lens"] as const;
  const layer = innermostFirst.find((key) => scene.route[key]);
  if (layer) scene.navigate({ [layer]: "" });
}

export function App({ sourceGraph, site, server, error }: Props) {
  const [pastedGraph, setPastedGraph] = useState<Graph>();
  const [dialog, setDialog] = useState<"help" | "paste">();
  // A new key remounts the paste dialog, which clears what was typed into it.
  const [pasteDialogKey, setPasteDialogKey] = useState(0);
  const graph = pastedGraph ?? sourceGraph;
  const privateIds = useMemo(() => privateIdsOf(pastedGraph, sourceGraph), [pastedGraph, sourceGraph]);
  const [route, navigate] = useRoute(privateIds);
  const scene = new Scene(graph, route, navigate);

  const openHelp = () => setDialog("help");
  const openPasteDialog = site && (() => setDialog("paste"));
  const closeDialog = () => setDialog(undefined);
  const showPasted = (page: Page) => {
    setPastedGraph(new Graph(page.chart, page));
    closeDialog();
    scene.clearSelection();
  };
  const showSample = () => {
    setPastedGraph(undefined);
    setPasteDialogKey(pasteDialogKey + 1);
    closeDialog();
    scene.clearSelection();
  };

  useKeys({
    "?": openHelp,
    "[": () => stepView(scene, -1),
    "]": () => stepView(scene, 1),
    Escape: () => closeOneLayer(scene),
  });
  // The page's benchmark reads this mark.
  useLayoutEffect(() => {
    performance.mark("drawn");
  }, [graph]);

  return (
    <>
      <Header scene={scene} isPasted={Boolean(pastedGraph)} openHelp={openHelp} openPasteDialog={openPasteDialog} />
      <main>
        <ErrorAlert message={error} />
        <Warnings graph={graph} />
        <CurrentView scene={scene} server={server} openPasteDialog={openPasteDialog} />
      </main>
      <footer>
        {site && "Nothing that you paste leaves this tab or is stored. Once loaded, the page needs no network."}
        {!graph.page && "This snapshot was made by “ambit share”. It holds only names and states, and uses no network."}
        {pastedGraph && (
          <button type="button" class="link" onClick={showSample}>
            Back to the sample
          </button>
        )}
      </footer>
      {dialog === "help" && <HelpDialog close={closeDialog} />}
      {site && (
        <PasteDialog
          key={pasteDialogKey}
          site={site}
          isOpen={dialog === "paste"}
          open={() => setDialog("paste")}
          close={closeDialog}
          onMapped={showPasted}
        />
      )}
    </>
  );
}

interface CurrentViewProps {
  scene: Scene;
  server?: WebServer;
  openPasteDialog?: () => void;
}

function CurrentView({ scene, server, openPasteDialog }: CurrentViewProps) {
  const { page } = scene.graph;
  if (page) {
    const view = currentView(scene);
    const showsOnlyRecords = view.id !== "" && view.id !== "setup";
    if (showsOnlyRecords && page.records_unread) return <UnreadView name={view.name} />;
    switch (view.id) {
      case "setup":
        return <SetupView scene={scene} page={page} server={server} />;
      case "cost":
        return <CostView scene={scene} page={page} />;
      case "audit":
        return <AuditView graph={scene.graph} audit={page.account.audit} />;
      case "proposals":
        return <ProposalsView scene={scene} page={page} server={server} openPasteDialog={openPasteDialog} />;
    }
  }
  return (
    <>
      <Headline scene={scene} openPasteDialog={openPasteDialog} />
      <MapView scene={scene} />
      <Panel scene={scene} />
    </>
  );
}
