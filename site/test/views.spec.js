// Compares the sample's views with what the terminal prints for the same sample.
import { expect } from "@playwright/test";
import { boxIds, capabilityBox, configs, expectOwnMap, openSite, paste, section, test } from "./page.js";
import { scratchHome } from "./programs.js";

const demoOutput = (...args) => scratchHome().ambit([...args, "--demo"]);
const demoJSON = (...args) => JSON.parse(demoOutput(...args, "--json"));
const firstMatch = (text, pattern) => text.match(pattern)[0].trim();
const cellsOf = (row) => row.trim().split(/\s+/);

/** Runs in the page. Returns the total height of the bars in each of a chart's columns. */
function columnHeights(columns) {
  return columns.map((column) => {
    const bars = [...column.querySelectorAll("[fill]")];
    return bars.reduce((total, bar) => total + bar.getBBox().height, 0);
  });
}

/** Expects a column for each of 30 days, with bars only for `values` and in proportion to them. */
async function expectChart(page, name, values) {
  const columns = page.getByRole("img", { name }).locator(".column");
  const heights = await columns.evaluateAll(columnHeights);
  expect(heights).toHaveLength(30);
  const drawn = heights.filter((height) => height > 0);
  expect(drawn).toHaveLength(values.length);
  for (const [i, value] of values.entries()) expect(drawn[i] / drawn[0]).toBeCloseTo(value / values[0]);
}

test("Time & cost has the terminal's tokens and costs", async ({ page }) => {
  await openSite(page, "#view=cost");
  await expect(page.locator(".tally")).toContainText("Sample data");

  const usage = demoOutput("usage", "--by", "model");
  await expect(page.locator("h1")).toContainText(firstMatch(usage, /.* at list prices/));
  const terminalRows = usage.match(/^ {2}.*\$.*/gm).map(cellsOf);
  const pageRows = await page.getByRole("table", { name: "By model" }).locator("tbody tr, tfoot tr").allInnerTexts();
  // The page's last column but one is the total of the tokens, which the terminal does not print.
  const withoutTotal = (cells) => cells.toSpliced(-2, 1);
  expect(pageRows.map(cellsOf).map(withoutTotal)).toEqual(terminalRows);

  const days = demoJSON("usage").rows;
  const tokens = days.map((day) => day.total_tokens);
  const costs = days.map((day) => day.cost_usd);
  await expectChart(page, /Tokens per day/, tokens);
  await expectChart(page, /Cost per day/, costs);
});

test("the sections of Time & cost have the terminal's words and numbers", async ({ page }) => {
  await openSite(page, "#view=cost");

  const interruptions = firstMatch(demoOutput("attention"), /.* interruptions took .*/);
  await expect(section(page, "Interruptions")).toContainText(interruptions);

  const savings = demoOutput("opportunities").match(/.*, worth .*/g);
  for (const saving of savings) await expect(section(page, "Opportunities")).toContainText(saving.trim());

  const actionLists = await section(page, "What runs unattended").locator("li > small").allInnerTexts();
  const actions = actionLists.flatMap((list) => list.split(", "));
  const ungranted = actions.filter((action) => action.includes("without your grant"));
  const authority = demoJSON("authority");
  expect(actions.length - ungranted.length).toBe(authority.modes.autonomous);
  expect(ungranted).toHaveLength(authority.looser);

  const [bestStep] = demoJSON("next").steps;
  await expect(section(page, "What to reach next").getByRole("button").first()).toContainText(bestStep.name);
  await expect(section(page, "The past week")).toContainText("Typed Judgment, Observability and Error Tracking");
});

test("a pasted setup says that it has no records, and shows no zeros", async ({ page }) => {
  await openSite(page);
  await paste(page, configs["mcp.json"], "cursor");
  await expectOwnMap(page);
  await page.getByRole("link", { name: "Time & cost" }).click();
  await expect(section(page, "Interruptions").locator("pre")).toContainText("ambit ");
  await expect(page.locator("main")).not.toContainText(/Sample|\$0|\b0 (tokens|interruptions)/);
  await expect(page.locator(".chart")).toHaveCount(0);
  await page.keyboard.press("]");
  await expect(page.locator("h1")).toContainText("The audit trail is empty");
  await page.keyboard.press("]");
  await expect(page.locator("h1")).toHaveText("There are no proposals.");
});

test("the audit trail is searched as the terminal searches it", async ({ page }) => {
  await openSite(page, "#view=audit");
  const targets = page.locator("tbody code");
  const queries = [
    "",
    "actor:agent",
    "action:refuse",
    "target:combo:hosting",
    "ACTOR:codex  forbidden",
    "2026-12-14",
    "12-1",
  ];
  const queryWithNoMatch = "actor:hosting";
  for (const query of [...queries, queryWithNoMatch]) {
    await page.getByLabel("Search the audit trail").fill(query);
    await expect(targets).toHaveText(demoJSON("audit", query).events.map(({ target }) => target));
  }
  await expect(page.getByRole("status")).toContainText(/None of the last \d+ events matches/);
  await page.getByLabel("Search the audit trail").clear();
  await page.getByRole("button", { name: "check" }).click();
  await expect(targets).toHaveText(["mcp:qdrant", "mcp:playwright"]);
});

test("the audit trail is searched by a date as the page shows it, and a reload keeps the search", async ({ page }) => {
  const onTheDay = demoJSON("audit", "2026-12-14").events.map(({ target }) => target);
  expect(onTheDay.length).toBeLessThan(demoJSON("audit").events.length);
  await openSite(page, "#view=audit");
  for (const date of ["14 Dec", "14 december 2026", "14 Dec 2026,"]) {
    await page.getByLabel("Search the audit trail").fill(date);
    await expect(page.locator("tbody code")).toHaveText(onTheDay);
  }
  await page.reload();
  await expect(page.getByLabel("Search the audit trail")).toHaveValue("14 Dec 2026,");
  await expect(page.locator("tbody code")).toHaveText(onTheDay);
});

test("the static site shows a proposal whole, and changes nothing", async ({ page }) => {
  const [card] = demoJSON("proposals").proposals;
  await openSite(page, "#view=proposals");
  expect(await page.locator(".diff").textContent()).toBe(card.steps[0].diff);
  for (const text of [card.hash.slice(0, 12), card.purpose, card.cost, ...card.unlocks, ...card.irreversible]) {
    await expect(page.getByRole("article")).toContainText(text);
  }
  await expect(page.locator("main")).toContainText("This page is read-only");
  await expect(page.locator("main").locator("input, button")).toHaveCount(0);
  await page.getByRole("link", { name: "My Setup" }).click();
  await expect(page.locator("h1")).toContainText("entries");
  await expect(page.getByRole("switch")).toHaveCount(0);
});

test("My Setup has the briefing, the unmapped tools and the servers never called", async ({ page }) => {
  await openSite(page, "#view=setup");
  await expect(section(page, "Used, but not on the map")).toContainText("mcp__figma__get_frame");
  const neverCalled = demoJSON("weigh").never_called.map(({ name }) => name);
  await expect(section(page, "Never called").getByRole("button")).toHaveText(neverCalled);
  await page.getByRole("link", { name: "Briefing" }).click();
  await expect(page.locator("pre")).toHaveText(demoJSON("briefing").text);
});

test("keys choose a lens and step through the views", async ({ page }) => {
  const { sources } = demoJSON("attention");
  await openSite(page);
  await page.keyboard.press("2");
  await expect(page).toHaveURL(/#lens=attention$/);
  expect(await boxIds(page, "interrupts-most")).toEqual([sources[0].capability]);
  expect(await boxIds(page, "interrupts")).toHaveLength(sources.length - 1);
  await expect(capabilityBox(page, "version-control")).toContainText("48×, 67 min");
  await page.keyboard.press("3");
  await expect(page).toHaveURL(/#lens=authority$/);
  await page.keyboard.press("1");

  const currentTab = page.getByRole("navigation", { name: "Views" }).locator("[aria-current]");
  for (const view of ["My Setup", "Permissions", "Time & cost", "Audit", "Proposals", "Map"]) {
    await page.keyboard.press("]");
    await expect(currentTab).toContainText(view);
  }
  await page.keyboard.press("[");
  await expect(currentTab).toContainText("Proposals");
  await expect(page).toHaveURL(/#view=proposals$/);
});
