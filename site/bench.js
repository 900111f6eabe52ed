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
 * Runs in the page, and waits for an element to appear. `took` is the time from the worker's answer on a topic to the
 * end of the frame that shows it, `sinceInput` the time from the last input, and `frame` the length of one frame.
 */
function measureNextPaint({ topic, selector }) {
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

  let inputTime = 0;
  addEventListener("input", (event) => {
    inputTime = event.timeStamp;
  });
  return new Promise((resolve) => {
    const observer = new MutationObserver(async () => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      // A frame's callbacks run before it is painted, and the next task runs after.
      await nextFrame();
      await nextTask();
      const now = performance.now();
      const answered = performance.getEntriesByName(`answered ${topic}`).at(-1);
      resolve({ took: now - answered.startTime, sinceInput: now - inputTime, frame: await shortestFrame() });
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
  });
}

/** Does something in the page, and returns the figures of measureNextPaint for what it causes. */
async function measure(page, target, act) {
  const painted = page.evaluate(measureNextPaint, target);
  await act();
  return painted;
}

async function measureOneVisit(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  // The wasm is held back until the first screen is drawn, so a page that waited for the wasm would time out.
  const wasmRequested = new Promise((resolve) => page.route("**/ambit.wasm", resolve));
  await page.goto(url);
  const lastBox = page.locator(".box").nth(sampleBoxCount - 1);
  await lastBox.waitFor();
  const firstScreen = await page.evaluate(() => performance.getEntriesByName("drawn")[0].startTime);
  const wasmRoute = await wasmRequested;
  await wasmRoute.continue();

  await page.getByLabel("Your agent").selectOption("claude-code");
  // A person takes longer to paste a config than the browser takes to compile the wasm.
  await page.waitForTimeout(1000);
  const pasteBox = page.getByLabel("Config", { exact: true });
  const report = await measure(page, { topic: "report", selector: ".report" }, () => pasteBox.fill(largeConfig()));

  await page.getByRole("link", { name: "Permissions" }).click();
  // The last key turns a command that is not known into one that only reads.
  await page.getByLabel("Command").pressSequentially("git statu");
  await page.locator('.tested[aria-busy="false"] .unknown').waitFor();
  const target = { topic: "permissions_test", selector: ".tested .runs-unasked" };
  const verdicts = await measure(page, target, () => page.keyboard.press("s"));
  await page.close();
  return {
    firstScreen,
    report: report.took,
    verdicts: verdicts.took,
    keystroke: verdicts.sinceInput,
    frame: verdicts.frame,
  };
}

const [site, browser] = await Promise.all([serveSite(), chromium.launch(launchOptions)]);
try {
  const visits = [];
  for (let run = 0; run < runCount; run++) visits.push(await measureOneVisit(browser, site.url));
  const medians = Object.keys(visits[0]).map((figure) => [figure, median(visits.map((visit) => visit[figure]))]);
  console.log(JSON.stringify(Object.fromEntries(medians)));
} finally {
  await browser.close();
  site.stop();
}
