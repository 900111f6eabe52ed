// Measures the page for "make bench", and prints the median of each figure, in milliseconds, as JSON.
import { chromium } from "@playwright/test";
import { launchOptions } from "./test/browser.js";
import { serveSite } from "./test/programs.js";

const runCount = 7;
const serverCount = 50;
const sampleBoxCount = 46;
const catalogPackages = [
  "@playwright/mcp",
  "@netlify/mcp",
  "@stripe/mcp",
  "@sentry/mcp-server",
  "@bitwarden/mcp-server",
];

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)];
}

/** A config whose first servers are in the catalog, and whose others are unknown. */
function largeConfig() {
  const mcpServers = {};
  for (let i = 0; i < serverCount; i++) {
    mcpServers[`s${i}`] = { command: "npx", args: [catalogPackages[i] ?? `server-${i}`] };
  }
  return JSON.stringify({ mcpServers });
}

/**
 * Runs in the page, and waits for the map to change. `took` is the time from the worker's answer to the end of the
 * frame that shows it, and `frame` is the length of one frame.
 */
function measureNextPaint() {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const nextTask = () => new Promise((resolve) => setTimeout(resolve));

  async function shortestFrame() {
    const durations = [];
    let previous = await nextFrame();
    while (durations.length < 11) {
      const now = await nextFrame();
      durations.push(now - previous);
      previous = now;
    }
    return Math.min(...durations);
  }

  return new Promise((resolve) => {
    const observer = new MutationObserver(async () => {
      // A frame's callbacks run before it is painted, and the next task runs after.
      await nextFrame();
      await nextTask();
      const [answered] = performance.getEntriesByName("answered");
      const took = performance.now() - answered.startTime;
      resolve({ took, frame: await shortestFrame() });
    });
    observer.observe(document.querySelector(".canvas"), { subtree: true, attributeFilter: ["aria-label"] });
  });
}

/** Returns the figures of measureNextPaint, and as `sample` the time at which the sample was drawn. */
async function measureOneVisit(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  // The wasm is held back until the sample is drawn, so a page that waited for the wasm would time out.
  const wasmRequested = new Promise((resolve) => page.route("**/ambit.wasm", resolve));
  await page.goto(url);
  const lastBox = page.locator(".box").nth(sampleBoxCount - 1);
  await lastBox.waitFor();
  const sample = await page.evaluate(() => performance.getEntriesByName("drawn")[0].startTime);
  const wasmRoute = await wasmRequested;
  await wasmRoute.continue();

  await page.getByRole("button", { name: "Map your setup" }).click();
  await page.getByLabel("Config").fill(largeConfig());
  // A person takes longer to paste a config than the browser takes to compile the wasm.
  await page.waitForTimeout(1000);
  const painted = page.evaluate(measureNextPaint);
  await page.getByRole("button", { name: "Map it" }).click();
  const { took, frame } = await painted;
  await page.close();
  return { sample, took, frame };
}

const [site, browser] = await Promise.all([serveSite(), chromium.launch(launchOptions)]);
try {
  const visits = [];
  for (let run = 0; run < runCount; run++) visits.push(await measureOneVisit(browser, site.url));
  const medians = {
    sample: median(visits.map(({ sample }) => sample)),
    took: median(visits.map(({ took }) => took)),
    frame: median(visits.map(({ frame }) => frame)),
  };
  console.log(JSON.stringify(medians));
} finally {
  await browser.close();
  site.stop();
}
