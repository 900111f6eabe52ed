import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { CurrentView } from "./CurrentView";
import { Frame } from "./Frame";
import { Graph } from "./graph";
import { MapSection } from "./map/MapSection";
import { Navigation } from "./Navigation";
import { useFileDrop } from "./paste/files";
import { focusPasteBox, Intake } from "./paste/Intake";
import { type Inputs, type Mapped, useInputs } from "./paste/useInputs";
import type { TestCall } from "./permissions/CallTester";
import { ReportAboveMap, ReportBelowMap } from "./report/ReportSections";
import { hasMap } from "./report/summary";
import { useRoute } from "./route";
import { Scene } from "./scene";
import type { Site } from "./sources/site";
import { StartTour, Tour } from "./Tour";
import { useAnswer } from "./useAnswer";
import { ErrorAlert } from "./ViewParts";

/** The report on the visitor's inputs, with the inputs as they were when it was asked for. */
function useReport(site: Site, inputs: Inputs, runtime?: string) {
  const { given } = inputs;
  const ask = given && (async () => ({ given, report: await site.ask("report", { ...given.request, in: runtime }) }));
  return useAnswer(ask, [given, runtime]);
}

/** The sample, narrowed to a runtime. Only the whole sample is there before the wasm is. */
function useSample(site: Site, runtime?: string) {
  const { sample } = site.start;
  const isInSample = sample.setup.runtimes.some(({ id }) => id === runtime);
  const ask = isInSample ? () => site.ask("page", { demo: true, in: runtime }) : undefined;
  const { answer, error } = useAnswer(ask, [runtime]);
  return { page: answer ?? sample, error };
}

/** The static site: the sample until the visitor pastes or drops something, and then the report on that. */
export function SiteApp({ site }: { site: Site }) {
  const inputs = useInputs(site);
  const builtInIds = useMemo(() => new Set(site.start.sample.details.map(({ id }) => id)), [site]);
  const [route, navigate] = useRoute((id) => inputs.given !== undefined && !builtInIds.has(id));
  const { answer: mapped, error: reportError, isBusy } = useReport(site, inputs, route.in);
  const sample = useSample(site, inputs.given ? undefined : route.in);
  const report = mapped?.report;
  const page = report?.page ?? sample.page;
  const graph = useMemo(() => new Graph(page.chart, page), [page]);
  const scene = new Scene(graph, route, navigate);

  // Other files have other agents, so the switch starts from all of them again.
  const fileIds = inputs.given?.inputs.map(({ id }) => id).join() ?? "";
  const lastFileIds = useRef(fileIds);
  useLayoutEffect(() => {
    if (fileIds !== lastFileIds.current) navigate({ in: "" }, { replace: true });
    lastFileIds.current = fileIds;
  }, [fileIds]);

  const goToTop = () => {
    navigate({ view: "", section: "", q: "", node: "", sim: "", focus: "", at: "", tour: "" });
    scrollTo(0, 0);
  };
  const goToPasteBox = () => {
    goToTop();
    focusPasteBox();
  };
  useFileDrop((files) => {
    goToTop();
    inputs.addFiles(files);
  });
  const subjectOfQuestions = mapped?.given.request ?? { demo: true };
  const testCall: TestCall = (kind, about) =>
    site.ask("permissions_test", { ...subjectOfQuestions, in: page.chart.in, as_report: true, kind, about });

  const isTouring = !report && route.tour !== undefined;
  return (
    <Frame
      scene={scene}
      navigation={<Navigation scene={scene} page={page} mapName={report && "Report"} />}
      action={
        <button type="button" class="primary" onClick={goToPasteBox}>
          {report ? "Change your files" : "Paste a config"}
        </button>
      }
      footer="Nothing that you paste leaves this tab or is stored. Once loaded, the page needs no network."
    >
      <ErrorAlert message={reportError ?? sample.error} />
      {isTouring && <Tour scene={scene} goToPasteBox={goToPasteBox} />}
      <CurrentView scene={scene} page={page} testCall={testCall}>
        {!isTouring && <Intake site={site} inputs={inputs} mapped={mapped} isBusy={isBusy} />}
        <MapOrReport site={site} scene={scene} mapped={mapped} isUnderTitle={!isTouring} />
      </CurrentView>
    </Frame>
  );
}

interface MapOrReportProps {
  site: Site;
  scene: Scene;
  mapped?: Mapped;
  isUnderTitle: boolean;
}

/** The sample's map, or the report around the visitor's. The map stays mounted from the one to the other. */
function MapOrReport({ site, scene, mapped, isUnderTitle }: MapOrReportProps) {
  const showsMap = !mapped || hasMap(mapped.report);
  const tourButton = !mapped && <StartTour scene={scene} />;
  return (
    <>
      {mapped && <ReportAboveMap site={site} scene={scene} mapped={mapped} />}
      {showsMap && <MapSection scene={scene} isUnderTitle={isUnderTitle} aside={tourButton} />}
      {mapped && <ReportBelowMap site={site} mapped={mapped} />}
    </>
  );
}
