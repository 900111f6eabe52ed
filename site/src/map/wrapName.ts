import { boxPadding, boxSize } from "./layout";

/** No line longer than this fits in a box, so a very long name is cut to this length in one step. */
const longestLine = 30;

const linesByName = new Map<string, string[]>();
let measuringContext: CanvasRenderingContext2D | null | undefined;

function createMeasuringContext() {
  const context = document.createElement("canvas").getContext("2d");
  // The weight and size must match those of a box's name in map.css.
  if (context) context.font = `500 12.5px ${getComputedStyle(document.body).fontFamily}`;
  return context;
}

function fitsInBox(text: string) {
  measuringContext ??= createMeasuringContext();
  const width = measuringContext?.measureText(text).width ?? 0;
  return width <= boxSize.width - 2 * boxPadding;
}

function truncate(text: string) {
  let line = text;
  while (!fitsInBox(line)) {
    const keptLength = Math.min(line.length - 2, longestLine);
    line = `${line.slice(0, keptLength)}…`;
  }
  return line;
}

/** Breaks a name into at most two lines. SVG does not wrap text, and the width depends on the visitor's font. */
export function wrapName(name: string) {
  const cached = linesByName.get(name);
  if (cached) return cached;
  const words = name.split(" ");
  let firstLineWords = words.length;
  while (firstLineWords > 1 && !fitsInBox(words.slice(0, firstLineWords).join(" "))) firstLineWords--;
  const firstLine = words.slice(0, firstLineWords).join(" ");
  const secondLine = words.slice(firstLineWords).join(" ");
  const lines = [firstLine, secondLine].filter(Boolean).map(truncate);
  linesByName.set(name, lines);
  return lines;
}
