// Saves the map as it is on screen, with its headline and legend, as an SVG or a PNG file.
import { download } from "../download";
import type { Layout } from "./layout";

const svgNamespace = "http://www.w3.org/2000/svg";
const shapeStyles = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity"];
const textStyles = [...shapeStyles, "font-size", "font-weight", "text-anchor"];
const margin = 24;
const captionHeight = 76;
const legendHeight = 26;
const legendItemWidth = 125;
const pngScale = 2;

function svgElement(name: string, attributes: Record<string, string | number>, text = "") {
  const element = document.createElementNS(svgNamespace, name);
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, String(value));
  element.textContent = text;
  return element;
}

/** Copies an element and its descendants so that they look the same without the page's style sheet. */
function cloneWithStyles(original: Element): Element {
  const copy = original.cloneNode() as Element;
  for (const attribute of ["class", "role", "tabindex", "aria-pressed"]) copy.removeAttribute(attribute);
  const style = getComputedStyle(original);
  const properties = original instanceof SVGTextContentElement ? textStyles : shapeStyles;
  for (const property of properties) copy.setAttribute(property, style.getPropertyValue(property));
  for (const child of original.childNodes) {
    copy.append(child instanceof Element ? cloneWithStyles(child) : child.cloneNode());
  }
  return copy;
}

/** Redraws one of the legend's HTML marks in SVG. */
function drawLegendMark(mark: Element) {
  const sign = mark.matches(".keystone") ? "◆" : mark.getAttribute("data-sign");
  if (sign) return svgElement("text", { x: 6, "text-anchor": "middle", "font-weight": 700 }, sign);
  const { backgroundColor, borderColor, borderStyle } = getComputedStyle(mark);
  return svgElement("rect", {
    y: -10,
    width: 11,
    height: 11,
    rx: 3,
    fill: backgroundColor,
    stroke: borderColor,
    "stroke-dasharray": borderStyle === "dashed" ? "3 2" : "none",
  });
}

function drawLegend(y: number, color: string) {
  const legend = svgElement("g", {});
  for (const [i, item] of document.querySelectorAll(".legend li").entries()) {
    const x = margin + legendItemWidth * i;
    const group = svgElement("g", { transform: `translate(${x} ${y})`, fill: color, "font-size": 12 });
    group.append(drawLegendMark(item.firstElementChild ?? item));
    group.append(svgElement("text", { x: 18 }, item.textContent ?? ""));
    legend.append(group);
  }
  return legend;
}

function textOf(selector: string) {
  const elements = [...document.querySelectorAll(selector)];
  return elements.map((element) => element.textContent).join(": ");
}

/** Returns the SVG source of the whole map, unzoomed, under the page's counts and headline. */
function renderSVG(map: Element, width: number, height: number) {
  const { backgroundColor, color, fontFamily } = getComputedStyle(document.body);
  const drawing = cloneWithStyles(map);
  drawing.setAttribute("transform", `translate(0 ${captionHeight - 10})`);
  const brandAttributes = {
    x: width - margin,
    y: 30,
    fill: color,
    "font-size": 15,
    "font-weight": 650,
    "text-anchor": "end",
  };
  const svg = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": fontFamily });
  svg.append(
    svgElement("rect", { width, height, fill: backgroundColor }),
    svgElement("text", { x: margin, y: 30, fill: color, "font-size": 13 }, textOf(".tally > span")),
    svgElement("text", { x: margin, y: 56, fill: color, "font-size": 19 }, textOf(".headline")),
    drawing,
    drawLegend(height - 20, color),
    svgElement("text", brandAttributes, "Ambit"),
  );
  return new XMLSerializer().serializeToString(svg);
}

async function renderPNG(svgSource: string, width: number, height: number) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgSource)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(pngScale * width, pngScale * height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export async function saveMap(svg: SVGSVGElement | null, layout: Layout, format: "svg" | "png") {
  const map = svg?.firstElementChild;
  if (!map) return;
  const height = layout.height + captionHeight + legendHeight;
  const source = renderSVG(map, layout.width, height);
  if (format === "svg") {
    download(new Blob([source], { type: "image/svg+xml" }), "ambit-map.svg");
    return;
  }
  download(await renderPNG(source, layout.width, height), "ambit-map.png");
}
