// The static site: pasting a config, the tour, links, the keyboard and saving the map.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import {
  boxIds,
  capabilityBox,
  configs,
  dropFiles,
  expectOwnMap,
  idsOf,
  openSite,
  paste,
  pressKeys,
  test,
} from "./page.js";
import { scratchHome } from "./programs.js";

/**
 * Expects the page to show the same states, three next steps and snippets as the binary.
 * `ambit` runs a command on the config under test, and returns its JSON output.
 */
async function expectSameAsBinary(page, ambit) {
  await expectOwnMap(page);
  const { nodes } = JSON.parse(ambit("graph"));
  const capabilities = nodes.filter((node) => node.kind === "combo");
  for (const state of ["reached", "next", "blocked"]) {
    const inState = capabilities.filter((node) => node.state === state);
    expect(await boxIds(page, state)).toEqual(idsOf(inState));
  }
  const steps = JSON.parse(ambit("next")).steps.slice(0, 3);
  await expect(page.locator(".step h2 button")).toHaveText(steps.map(({ name }) => name));
  expect(await page.locator(".step pre").allTextContents()).toEqual(steps.map(({ ways }) => ways[0].text));
}

function ambitWithConfig(text) {
  return (command) => scratchHome().ambit([command, "--json", "--config", "-"], text);
}

for (const [name, text] of Object.entries(configs)) {
  test(`a paste of ${name} gives the binary's answer`, async ({ page }) => {
    await openSite(page);
    await paste(page, text);
    await expectSameAsBinary(page, ambitWithConfig(text));
  });
}

test("dropped files, in any encoding, give the binary's answer", async ({ page }) => {
  const utf16 = Buffer.from(`\uFEFF${configs["config.toml"]}`, "utf16le");
  const files = { ...configs, "config.toml": utf16 };
  await openSite(page);
  await dropFiles(page, files);
  const flags = Object.keys(files).flatMap((name) => ["--config", name]);
  const home = scratchHome(files);
  // The page does not know the home folder, and so has a variable where the binary has a path in it.
  const withVariable = (output) => output.replaceAll(`${home.dir}/.agent-memory.jsonl`, `\${env:MEMORY_FILE_PATH}`);
  await expectSameAsBinary(page, (command) => withVariable(home.ambit([command, "--json", ...flags])));
  await expect(capabilityBox(page, "payments")).toHaveClass(/reached/);
});

test("ticked servers give what their config would", async ({ page }) => {
  await openSite(page);
  await page.getByRole("button", { name: "Map your setup" }).click();
  await page.getByLabel("Your agent").selectOption("codex");
  await page.getByLabel("Your system").selectOption("windows");
  await expect(page.locator(".where")).toContainText("%USERPROFILE%\\.codex\\config.toml");
  await page.getByText("Or tick servers").click();
  for (const name of ["Stripe", "SQLite"]) {
    await page.getByLabel("Filter the catalog").fill(name);
    await page.getByRole("checkbox").first().check();
  }
  await page.getByRole("button", { name: "Map it" }).click();
  await expectSameAsBinary(page, ambitWithConfig(configs["config.toml"]));
});

test("a bad paste shows the line and the cause, and keeps the text", async ({ page }) => {
  const text = '{"mcpServers": {\n  "a": {"command": "x"}\n  "b": {"command": "y"}\n}}';
  await openSite(page);
  await paste(page, text);
  await expect(page.getByRole("alert")).toHaveText('Line 3, column 3: expected "," after the "a" entry.');
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Map your setup" }).click();
  await expect(page.getByLabel("Config")).toHaveValue(text);
});

test("a paste that holds nothing is refused, whichever agent is named", async ({ page }) => {
  await openSite(page);
  await paste(page, '{"name": "x"}', "claude-code");
  await expect(page.getByRole("alert")).toContainText("this text lists no server or model");
});

test("the map warns of an unread file and of an unknown agent", async ({ page }) => {
  const good = '{"mcpServers": {"a": {"command": "x"}}}';
  await openSite(page);
  await dropFiles(page, { "a.json": good, "b.json": "{,}" });
  await expect(page.locator(".caveat")).toHaveText([/b.json:1:2 was not read/, /Name your agent/]);
  await dropFiles(page, { "b.json": good });
  await expect(page.locator(".caveat")).toHaveText([/Name your agent/]);
});

test("on a phone, a swipe over the map scrolls, and a selection stays in sight", async ({ browser }) => {
  const page = await browser.newPage({ viewport: { width: 390, height: 700 }, hasTouch: true });
  await openSite(page, "#node=combo:file-editing");
  await expect(page.getByRole("button", { name: "Simulate an outage" })).toBeInViewport();
  const input = await page.context().newCDPSession(page);
  await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 200, y: 550 }] });
  for (const y of [520, 480, 420, 350]) {
    await input.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 200, y }] });
  }
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(100);
});

test("a paste reaches no request, address or storage, and needs no network", async ({ page, context }) => {
  const requests = [];
  context.on("request", (request) => requests.push(request.url().replace(process.env.SITE, "")));
  await page.goto(process.env.SITE, { waitUntil: "networkidle" });
  const onLoad = [...requests].sort();
  expect(onLoad).toEqual(["", "ambit.wasm", "app.css", "app.js", "start.json", "worker.js"]);

  await context.setOffline(true);
  await paste(page, configs["mcp.json"]);
  await expectOwnMap(page);
  await capabilityBox(page, "browser-automation").click();
  await page.getByRole("button", { name: "hush-hush" }).click();
  await page.getByRole("button", { name: "Simulate an outage" }).click();
  await expect(page.locator("h1")).toContainText("Without hush-hush");
  expect(page.url()).not.toContain("hush");
  expect(await page.content()).not.toContain("PLANTED");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  expect(await page.evaluate(() => document.cookie)).toBe("");
  expect(await page.evaluate(() => history.state)).toBeNull();
  expect(requests.sort()).toEqual(onLoad);
});

test("the sample is drawn while the wasm is still loading", async ({ page }) => {
  await page.route("**/ambit.wasm", () => {});
  await openSite(page);
  await expect(page.locator(".box")).toHaveCount(46);
  await expect(capabilityBox(page, "hosting")).toHaveClass(/lit/);
});

test("each stop of the tour agrees with the binary", async ({ page }) => {
  const ambit = (...args) => JSON.parse(scratchHome().ambit([...args, "--demo", "--json"]));
  const goToNextStop = () => page.getByRole("button", { name: "Next", exact: true }).click();
  await openSite(page);
  await page.getByRole("button", { name: "Take the tour" }).click();
  const [step] = ambit("next").steps;
  await expect(page.locator(".about p")).toHaveText([step.description, ...step.evidence.map(({ text }) => text)]);

  await goToNextStop();
  const impact = ambit("impact", "mcp:playwright");
  expect(await boxIds(page, "stops")).toEqual(idsOf(impact.stops));
  expect(await boxIds(page, "weakens")).toEqual(idsOf(impact.survives));
  expect(await boxIds(page, "sets-back")).toEqual(idsOf(impact.unreached));

  await goToNextStop();
  const { faults, proven, unproven, failing } = ambit("status");
  await expect(page.locator(".result.failed")).toContainText(faults[0].detail);
  await expect(page.locator(".tally")).toContainText(`${proven} proven, ${unproven} unproven, ${failing} failing`);
  expect(await boxIds(page, "failing")).toEqual(idsOf(faults[0].failing));
  await expect(page.locator(".proof.proven")).toHaveCount(proven);

  await goToNextStop();
  await expect(page.getByRole("article")).toContainText(ambit("proposals").proposals[0].title);

  // This stop is in another view. Enter works only if the tour's button kept the focus.
  await page.keyboard.press("Enter");
  await expect(capabilityBox(page, "hosting")).toBeVisible();
  await page.getByRole("button", { name: "Map mine" }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
});

for (const [name, capability, gain] of [
  ["config.yaml", "embeddings", "reaches"],
  ["mcp.json", "data-access", "opens"],
]) {
  test(`simulating ${capability} marks what the binary says it ${gain}`, async ({ page }) => {
    const { steps } = JSON.parse(scratchHome().ambit(["next", "46", "--json", "--config", "-"], configs[name]));
    const step = steps.find(({ id }) => id === `combo:${capability}`);
    expect(step[gain]).not.toEqual([]);
    await openSite(page);
    await paste(page, configs[name]);
    await expectOwnMap(page);
    await capabilityBox(page, capability).click();
    await page.getByRole("button", { name: "Simulate adding it" }).click();
    await expect.poll(() => boxIds(page, "reaches")).toEqual(idsOf([step, ...step.reaches]));
    expect(await boxIds(page, "opens")).toEqual(idsOf(step.opens));
  });
}

test("the headline names the failing server and what does not work because of it", async ({ page }) => {
  await openSite(page);
  await expect(page.locator("h1")).toHaveText(
    "The qdrant server failed its check, so Vector Store and Retrieval do not work.",
  );
});

test("any state is a link, and Back undoes a step", async ({ page }) => {
  await openSite(page, "#node=combo:secret-management&focus=1");
  await expect(page.locator(".box")).toHaveCount(3);
  await page.getByRole("button", { name: "Simulate adding it" }).click();
  await page.getByRole("link", { name: "My Setup" }).click();
  await page.getByRole("link", { name: "Environment" }).click();
  await page.reload();
  await expect(page.getByRole("rowheader")).toHaveText([/postgres/, /warehouse/, /project-tests/]);
  await page.goBack();
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("~/.claude.json:11");
  await page.goBack();
  await expect(capabilityBox(page, "private-data-handling")).toHaveClass(/opens/);
  await page.goBack();
  await expect(capabilityBox(page, "private-data-handling")).not.toHaveClass(/opens/);

  await openSite(page, "#at=2026-11-23T11:20:00Z");
  await expect(page.locator(".box.reached")).toHaveCount(28);
  await expect(capabilityBox(page, "offline-capable")).toContainText("emerged");
});

test("the page can be used with only the keyboard", async ({ page }) => {
  const press = (...keys) => pressKeys(page, ...keys);
  await openSite(page);
  await press("/");
  await page.keyboard.type("vector st");
  await press("Enter");
  await expect(page.getByRole("region", { name: "Selection" })).toBeFocused();
  await press("ArrowDown");
  await expect(capabilityBox(page, "retrieval")).toBeFocused();
  await press("Enter");
  await expect(page.getByRole("region", { name: "Selection" })).toBeFocused();
  await press("Tab", "Enter");
  await expect(capabilityBox(page, "retrieval")).toHaveClass(/stops/);
  await press("Escape");
  await expect(capabilityBox(page, "retrieval")).toHaveClass("box reached selected");
  await press("Escape", "+");
  await expect(page.locator(".selected")).toHaveCount(0);
  await expect(page.locator(".minimap")).toBeVisible();
  await press("0", "?");
  await expect(page.locator(".minimap")).toHaveCount(0);
  await expect(page.getByRole("dialog")).toContainText("Keys");
  await press("Escape", "]");
  await expect(page.locator("h1")).toContainText("entries");
});

test("the map is saved as SVG and as PNG", async ({ page }) => {
  const save = async (format) => {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: `Save as ${format}` }).click(),
    ]);
    return readFileSync(await download.path());
  };
  await openSite(page);
  const svg = String(await save("SVG"));
  expect(svg).toMatch(/^<svg.*failed its check.*fill="rgb\(39, 88, 74\)".*Launch Ready.*>blocked</s);
  const png = await save("PNG");
  const signature = png.toString("latin1", 1, 4);
  const width = png.readUInt32BE(16);
  expect(signature).toBe("PNG");
  expect(width).toBeGreaterThan(2000);
  expect(png.length).toBeGreaterThan(50_000);
});

test("the Authority lens shows the binary's modes", async ({ page }) => {
  const { capabilities, modes } = JSON.parse(scratchHome().ambit(["authority", "--demo", "--json"]));
  await openSite(page);
  await page.getByRole("button", { name: "Authority" }).click();
  await expect(page.locator("h1")).toContainText(`${modes.autonomous} actions run unattended, ${modes.confirm} ask`);
  const looser = capabilities.filter(({ actions }) => actions.some((action) => action.looser_in.length > 0));
  const asking = capabilities.filter((capability) => capability.mode === "confirm" && !looser.includes(capability));
  expect(await boxIds(page, "confirm")).toEqual(idsOf(asking));
  expect(await boxIds(page, "looser")).toEqual(idsOf(looser));
  await page.keyboard.press("1");
  await expect(page.locator(".box.confirm")).toHaveCount(0);
});

test("the Authority lens marks where an agent is looser than what was granted", async ({ page }) => {
  await openSite(page, "#lens=authority&node=combo:shell-execution");
  const { looser } = JSON.parse(scratchHome().ambit(["authority", "--demo", "--json"]));
  await expect(page.locator("h1")).toContainText(`Your agents let ${looser} get further.`);
  await expect(page.locator(".permits .looser")).toHaveText("looser: runs unasked in Codex");
});
