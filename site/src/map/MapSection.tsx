import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Panel } from "../panel/Panel";
import type { Scene } from "../scene";
import { EraList } from "./EraList";
import { findBox } from "./findBox";
import { mainFinding } from "./finding";
import { Headline } from "./Headline";
import { MapView } from "./MapView";
import { useIsNarrow } from "./useIsNarrow";

interface Props {
  scene: Scene;
  /** Set if the page has a title above the map, so that the headline is not that title. */
  isUnderTitle?: boolean;
  /** Drawn beside the headline. */
  aside?: ComponentChildren;
}

/** The map, with its headline above and its panel below. In a narrow window the map is a list. */
export function MapSection({ scene, isUnderTitle = false, aside }: Props) {
  const section = useRef<HTMLDivElement>(null);
  const [prefersDiagram, setPrefersDiagram] = useState(false);
  const isNarrow = useIsNarrow();
  const isList = isNarrow && !prefersDiagram;
  const finding = mainFinding(scene);
  useSelectionInView(section, scene, isList);

  const layoutButton = isNarrow && (
    <button type="button" class="link" onClick={() => setPrefersDiagram(isList)}>
      {isList ? "Show as a diagram" : "Show as a list"}
    </button>
  );
  return (
    <div ref={section} class="map-section">
      <Headline scene={scene} text={finding.text} isUnderTitle={isUnderTitle} aside={aside} />
      {isList ? (
        <EraList scene={scene} inHeadline={finding.about} layoutButton={layoutButton} />
      ) : (
        <MapView scene={scene} inHeadline={finding.about} layoutButton={layoutButton} />
      )}
      <Panel scene={scene} />
    </div>
  );
}

/** A diagram that is nearly in place stays, since moving it would take the box from under the pointer. */
function isNearlyInPlace(section: HTMLElement) {
  const { top } = section.getBoundingClientRect();
  return top > -250 && top < 120;
}

/** Scrolls the headline to the top for a new selection, so that what it lights and its panel are in view. */
function useSelectionInView(section: RefObject<HTMLElement | null>, scene: Scene, isList: boolean) {
  const selectedId = scene.selected?.id;
  const previousId = useRef<string>(undefined);
  useLayoutEffect(() => {
    const element = section.current;
    const closedId = previousId.current;
    previousId.current = selectedId;
    // The tour's text is above the map, and must stay in view.
    if (!element || scene.route.tour) return;
    if (selectedId && (isList || !isNearlyInPlace(element))) element.scrollIntoView();
    // The list has grown back to its full length, and the reader was at the box that they selected.
    if (!selectedId && closedId && isList) findBox(closedId)?.scrollIntoView({ block: "center" });
  }, [selectedId, scene.simulation]);
}
