// The page's three sources of data: the static site, a shared snapshot and "ambit web".
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import {
  boxIds,
  capabilityBox,
  configs,
  expectAccessibleAndFitting,
  expectOwnMap,
  headline,
  openSite,
  paste,
  test,
} from "./page.js";
import { scratchHome } from "./programs.js";

// The name has no dot, with which a snapshot would take it for a host name and replace it.
const nameWithHTML = "</script><img src=x onerror=document['title']='run'>";
const configWithHTML = JSON.stringify({
  mcpServers: { [nameWithHTML]: { command: "npx", args: ["@playwright/mcp"] } },
});

/** Runs "ambit share", and returns the path of the snapshot. */
function share(home, ...flags) {
  home.ambit(["share", ...flags]);
  return join(home.dir, "ambit-map.html");
}

/** Expects the server's name to be shown as text, and none of its HTML to take effect. */
async function expectNameShownAsText(page) {
  await capabilityBox(page, "browser-automation").click();
  await page.getByRole("button", { name: nameWithHTML }).click();
  await page.getByRole("button", { name: "Simulate an outage" }).click();
  await expect(headline(page)).toContainText(`Without ${nameWithHTML}`);
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.title()).toBe("Ambit");
}

test("a name stays text in the static site", async ({ page }) => {
  await openSite(page);
  await paste(page, configWithHTML);
  await expectOwnMap(page);
  await expectNameShownAsText(page);
});

test("a name stays text in a snapshot", async ({ page }) => {
  const file = share(scratchHome({ ".cursor/mcp.json": configWithHTML }));
  await page.goto(pathToFileURL(file).href);
  await expectNameShownAsText(page);
});

test("ambit web keeps a name as text, follows the files, and needs its link", async ({ page, browser }) => {
  const home = scratchHome({ ".cursor/mcp.json": configWithHTML });
  const { url, stop } = await home.web();
  try {
    await page.goto(url);
    await expectNameShownAsText(page);
    expect(page.url()).not.toContain("token");

    await page.reload();
    await expect(capabilityBox(page, "payments")).toHaveClass(/next/);
    home.write(".codex/config.toml", configs["config.toml"]);
    await expect(capabilityBox(page, "payments")).toHaveClass(/reached/);
    await expect(page.getByLabel("Timeline")).toBeVisible();

    const otherBrowser = await browser.newPage();
    const [urlWithoutToken] = url.split("#");
    await otherBrowser.goto(urlWithoutToken);
    await expect(otherBrowser.locator("main")).toContainText("needs its access token");
  } finally {
    stop();
  }
  await expect(page.getByRole("alert")).toContainText("has stopped");
});

test("a redacted snapshot simulates offline and names nothing", async ({ page, context }) => {
  const file = share(scratchHome({ ".cursor/mcp.json": configs["mcp.json"] }), "--redact");
  expect(readFileSync(file, "utf8")).not.toMatch(/hush|PLANTED|sentry/i);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await context.setOffline(true);
  await page.goto(`${pathToFileURL(file)}#node=mcp:browser-automation-server&sim=outage`);
  expect(await boxIds(page, "stops")).toEqual(["combo:browser-automation"]);
  await capabilityBox(page, "data-access").click();
  await page.getByRole("button", { name: "Simulate adding it" }).click();
  await expect(capabilityBox(page, "production-database")).toHaveClass(/opens/);
  expect(await boxIds(page, "reaches")).toEqual(["combo:data-access"]);
  expect(requests).toHaveLength(1);
});

test("a snapshot has no address or example of its own, and its help lists only what it has", async ({ page }) => {
  const file = share(scratchHome({ ".cursor/mcp.json": configs["mcp.json"] }), "--redact");
  expect(readFileSync(file, "utf8")).not.toMatch(/localhost|6333|qdrant|playwright|nas\.local|mcp\.json/i);
  await page.goto(pathToFileURL(file).href);
  await expectAccessibleAndFitting(page);
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Search");
  await expect(page.getByRole("dialog")).not.toContainText(/view|lens/i);
  await expect(page.getByRole("link")).toHaveCount(0);
});
