// The page's entry point. The HTML says where the data comes from: the static site, "ambit web" or a snapshot.
import { render } from "preact";
import { App } from "./App";
import type { Chart } from "./api.gen";
import { Graph } from "./graph";
import { openSite } from "./sources/site";
import { pollServer } from "./sources/web";

function renderMessage(root: HTMLElement, message: string) {
  render(<main class="alone">{message}</main>, root);
}

function startSnapshot(root: HTMLElement) {
  const chart: Chart = JSON.parse(document.getElementById("chart")?.textContent ?? "");
  render(<App sourceGraph={new Graph(chart)} />, root);
}

function startWeb(root: HTMLElement) {
  return pollServer(({ page, error, server }) => {
    if (!page) {
      renderMessage(root, error ?? "");
      return;
    }
    const graph = new Graph(page.chart, page);
    render(<App sourceGraph={graph} server={page.changeable ? server : undefined} error={error} />, root);
  });
}

async function startSite(root: HTMLElement) {
  const site = await openSite();
  const { sample } = site.start;
  render(<App sourceGraph={new Graph(sample.chart, sample)} site={site} />, root);
}

async function start(root: HTMLElement) {
  switch (root.dataset.source) {
    case "share":
      return startSnapshot(root);
    case "web":
      return startWeb(root);
    default:
      return startSite(root);
  }
}

const root = document.getElementById("app");
if (root) start(root).catch(() => renderMessage(root, "The page could not be loaded. Try again."));
