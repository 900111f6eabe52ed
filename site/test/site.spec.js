// The static site: the first screen, the tour, links, the keyboard and saving the map.
import { expect } from "@playwright/test";
import {
  boxIds,
  capabilityBox,
  configs,
  downloadWith,
  expectOwnMap,
  headline,
  idsOf,
  openSite,
  paste,
  pressKeys,
  test,
} from "./page.js";
import { scratchHome } from "./programs.js";

test("the first screen says what Ambit is, and has the paste box and the map, before the wasm", async ({ page }) => {
  await page.route("**/ambit.wasm", () => {});
  await openSite(page);
  await expect(page.locator("h1")).toHaveText(/^See what your AI coding agents can do/);
  await expect(page.getByText("Nothing is uploaded.")).toBeInViewport();
  await expect(page.getByLabel("Config", { exact: true })).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".canvas")).toBeInViewport({ ratio: 1 });
  await expect(page.locator(".box")).toHaveCount(46);
  await expect(capabilityBox(page, "hosting")).toHaveClass(/lit/);
});

test("each stop of the tour agrees with the binary", async ({ page }) => {
  const ambit = (...args) => JSON.parse(scratchHome().ambit([...args, "--demo", "--json"]));
  const goToNextStop = () => page.getByRole("button", { name: "Next", exact: true }).click();
  await openSite(page);
  await page.getByRole("button", { name: "Take the tour" }).click();
  await expect(page.getByRole("status")).toHaveText(/^1 of 7 Each box is a capability.* Each column is an era/);

  await goToNextStop();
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
  await expect(page.getByLabel("Command")).toBeVisible();

  await goToNextStop();
  await expect(page.getByRole("article")).toContainText(ambit("proposals").proposals[0].title);

  // This stop is in another view. Enter works only if the tour's button kept the focus.
  await page.keyboard.press("Enter");
  await expect(capabilityBox(page, "hosting")).toBeVisible();
  await page.getByRole("button", { name: "Paste mine" }).click();
  await expect(page.getByLabel("Config", { exact: true })).toBeFocused();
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
  await expect(headline(page)).toHaveText(
    "The qdrant server failed its check, so Vector Store and Retrieval do not work.",
  );
});

test("the outage of a server that fails already says what does not work now", async ({ page }) => {
  await openSite(page, "#node=mcp:qdrant&sim=outage");
  await expect(headline(page)).toHaveText("qdrant is failing already, so Vector Store and Retrieval do not work now.");
  await expect(capabilityBox(page, "vector-store")).not.toHaveClass(/faded/);
});

test("the timeline names the entries that changed", async ({ page }) => {
  await openSite(page, "#at=2026-12-07T15:00:00Z");
  await expect(headline(page)).toContainText("added the sentry server and the jev skill; ");
});

test("the switch narrows every view to one agent, as --in does", async ({ page }) => {
  const inCodex = (...args) => scratchHome().json([...args, "--demo", "--in", "codex"]);
  await openSite(page);
  await page.getByLabel("Show one agent").selectOption("Codex");
  await expect(page.locator(".tally")).toContainText("reached with Codex:");
  const reached = inCodex("graph").nodes.filter(({ kind, state }) => kind === "combo" && state === "reached");
  expect(await boxIds(page, "reached")).toEqual(idsOf(reached));

  await page.getByRole("link", { name: "My Setup" }).click();
  await page.reload();
  await expect(page.locator("h1")).toContainText(`${inCodex("setup").entries.length} entries`);
  await page.getByLabel("Show one agent").selectOption("All agents");
  await expect(page.locator("h1")).toContainText(`${scratchHome().json(["setup", "--demo"]).entries.length} entries`);
});

test("the focus goes on to the selection, and back to the box", async ({ page }) => {
  const selection = page.getByRole("region", { name: "Selection" });
  await openSite(page);
  await page.locator(".step").getByRole("button", { name: "Payments" }).press("Enter");
  await expect(selection).toBeFocused();
  await page.getByRole("button", { name: "Close the selection" }).press("Enter");
  await expect(capabilityBox(page, "payments")).toBeFocused();

  await page.getByRole("link", { name: "My Setup" }).click();
  await page.getByRole("rowheader").getByRole("button", { name: "qdrant" }).press("Enter");
  await expect(selection).toBeFocused();
  await expect(capabilityBox(page, "vector-store")).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(page.locator(".box:focus")).toHaveCount(1);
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
    const { bytes } = await downloadWith(page, page.getByRole("button", { name: `Save as ${format}` }));
    return bytes;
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
  await expect(headline(page)).toContainText(`${modes.autonomous} actions run unattended, ${modes.confirm} ask`);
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
  await expect(headline(page)).toContainText(`Your agents let ${looser} get further.`);
  await expect(page.locator(".permits .looser")).toHaveText("looser: runs unasked in Codex");
});
