import { useLayoutEffect, useRef } from "preact/hooks";
import type { Graph } from "./graph";
import { useIsNarrow } from "./map/useIsNarrow";
import type { Route } from "./route";
import type { Scene } from "./scene";

interface TourStop {
  text: string;
  route: Route;
}

/** Each stop starts from this route, so that nothing stays open from the stop before. */
const blankRoute: Route = { view: "", in: "", node: "", sim: "", focus: "", at: "", lens: "", tour: "" };

function tourStops(graph: Graph, isList: boolean, canPaste: boolean): TourStop[] {
  const era = isList
    ? "Each group is an era, from the basics down"
    : "Each column is an era, from the basics on the left";
  return [
    {
      text:
        "Each box is a capability: one thing that an agent can do. It is filled if this setup has it. " +
        `${era} to running a product.`,
      route: {},
    },
    {
      text: "A box with a ring is a next step. The best ones come from the project's own files, as the panel shows.",
      route: { node: graph.chart.best[0] },
    },
    {
      text: "Two agents list this server, and it counts once. Red marks what stops without it.",
      route: { node: "mcp:playwright", sim: "outage" },
    },
    {
      text: "A configured server may not work. This one is on, but it fails when it is started.",
      route: { node: graph.page?.faults[0]?.id },
    },
    {
      text: "Each agent has its own rules for what runs without asking you. Type a command to see what each would do.",
      route: { view: "permissions" },
    },
    {
      text: "An agent that lacks a capability drafts the change. Nothing is written until you approve and apply it.",
      route: { view: "proposals" },
    },
    {
      text: canPaste
        ? "Now try your own setup. Your config is read in this tab and sent nowhere."
        : "To map your own setup, run “ambit web” without --demo.",
      route: {},
    },
  ];
}

export function StartTour({ scene }: { scene: Scene }) {
  if (scene.route.tour || scene.selected) return null;
  return (
    <button type="button" onClick={() => scene.navigate({ ...blankRoute, tour: "1" })}>
      Take the tour
    </button>
  );
}

/** A guided tour of the sample, which ends by inviting the visitor to map their own setup. */
export function Tour({ scene, goToPasteBox }: { scene: Scene; goToPasteBox?: () => void }) {
  const stops = tourStops(scene.graph, useIsNarrow(), goToPasteBox !== undefined);
  // Stops are numbered from 1 in the route.
  const number = Number(scene.route.tour ?? 0);
  const stop = stops[number - 1];
  const nextStop = stops[number];

  const nextButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (!stop) return;
    scrollTo(0, 0);
    nextButton.current?.focus({ preventScroll: true });
  }, [number]);

  if (!stop) return null;
  const advance = () => {
    scene.navigate({ ...blankRoute, ...nextStop?.route, tour: nextStop ? String(number + 1) : "" });
    if (!nextStop) goToPasteBox?.();
  };
  const lastLabel = goToPasteBox ? "Paste mine" : "Done";
  return (
    <section class="tour" aria-label="Tour">
      <p role="status">
        <b>
          {number} of {stops.length}
        </b>{" "}
        {stop.text}
      </p>
      <button ref={nextButton} type="button" class="primary" onClick={advance}>
        {nextStop ? "Next" : lastLabel}
      </button>
      <button type="button" class="round" aria-label="End the tour" onClick={() => scene.clearSelection()}>
        ×
      </button>
    </section>
  );
}
