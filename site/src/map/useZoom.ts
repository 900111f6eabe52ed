import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { boxSize, type Cell, type Layout } from "./layout";

/** Below this scale the names cannot be read, so a narrow window starts at `panningScale` and pans instead. */
const smallestReadableScale = 0.72;
const panningScale = 0.85;
const largestFitScale = 1.3;
const minScale = 0.5;
const maxScale = 3;
const topLeft: [number, number] = [0, 0];

/** d3 cancels every touch that moves. This hides a vertical one-finger swipe from d3, so that it scrolls the page. */
function letVerticalSwipesScroll(svg: SVGSVGElement) {
  let start: Touch | undefined;
  let isVertical: boolean | undefined;
  const onlyTouch = (event: TouchEvent) => (event.touches.length === 1 ? event.touches[0] : undefined);
  const onTouchStart = (event: TouchEvent) => {
    start = onlyTouch(event);
    isVertical = undefined;
  };
  const onTouchMove = (event: TouchEvent) => {
    const touch = onlyTouch(event);
    if (start && touch) {
      // The first movement decides the direction of the whole swipe.
      isVertical ??= Math.abs(touch.clientY - start.clientY) > Math.abs(touch.clientX - start.clientX);
    }
    if (isVertical) event.stopImmediatePropagation();
  };
  svg.addEventListener("touchstart", onTouchStart, { capture: true, passive: true });
  svg.addEventListener("touchmove", onTouchMove, { capture: true, passive: true });
}

function isZoomGesture(event: MouseEvent) {
  // A plain wheel scrolls the page. A pinch on a touchpad arrives as a wheel with Ctrl.
  if (event.type === "wheel") return event.ctrlKey || event.metaKey;
  return !event.button && event.type !== "dblclick";
}

function createZoomBehaviour(onZoom: (transform: ZoomTransform) => void) {
  return zoom<SVGSVGElement, unknown>()
    .filter(isZoomGesture)
    .clickDistance(4)
    .on("zoom", (event: D3ZoomEvent<SVGSVGElement, unknown>) => onZoom(event.transform));
}

export type Zoom = ReturnType<typeof useZoom>;

/** Pans and zooms the map. Give the returned `svg` ref to the map's element. */
export function useZoom(layout: Layout) {
  const svg = useRef<SVGSVGElement>(null);
  const [width, setWidth] = useState(() => document.documentElement.clientWidth);
  const [transform, setTransform] = useState(zoomIdentity);
  const behaviour = useMemo(() => createZoomBehaviour(setTransform), []);
  const fitScale = Math.min(width / layout.width, largestFitScale);
  const initialScale = fitScale < smallestReadableScale ? panningScale : fitScale;
  const height = layout.height * initialScale;

  const scaleTo = (scale: number) => {
    if (svg.current) behaviour.scaleTo(select(svg.current), scale, topLeft);
  };
  const scaleBy = (factor: number) => {
    if (svg.current) behaviour.scaleBy(select(svg.current), factor);
  };
  const centreOn = (x: number, y: number) => {
    if (svg.current) behaviour.translateTo(select(svg.current), x, y);
  };

  useLayoutEffect(() => {
    const element = svg.current;
    if (!element) return;
    letVerticalSwipesScroll(element);
    select(element).call(behaviour);
    const observer = new ResizeObserver(() => setWidth(element.clientWidth || width));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    behaviour.scaleExtent([Math.min(fitScale, minScale), maxScale]);
    behaviour.extent([topLeft, [width, height]]);
    behaviour.translateExtent([topLeft, [layout.width, layout.height]]);
    scaleTo(initialScale);
  }, [width, height]);

  const [left, top] = transform.invert(topLeft);
  const [right, bottom] = transform.invert([width, height]);
  /** Pans to a cell, unless all of it is already visible. */
  const reveal = ({ x, y }: Cell) => {
    const isVisible = x >= left && y >= top && x + boxSize.width <= right && y + boxSize.height <= bottom;
    if (!isVisible) centreOn(x + boxSize.width / 2, y + boxSize.height / 2);
  };
  return {
    svg,
    transform,
    height,
    visibleArea: { x: left, y: top, width: right - left, height: bottom - top },
    // The extra pixel allows for rounding.
    overflows: layout.width * transform.k > width + 1 || layout.height * transform.k > height + 1,
    fit: () => scaleTo(fitScale),
    scaleBy,
    centreOn,
    reveal,
  };
}
