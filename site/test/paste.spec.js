// Pasting a config into the static site: its map against the binary's, and what leaves the tab.
import { expect } from "@playwright/test";
import {
  boxIds,
  capabilityBox,
  configs,
  downloadWith,
  dropFiles,
  expectOwnMap,
  faultyConfig,
  headline,
  idsOf,
  openSite,
  paste,
  section,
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
  await expect(page.locator(".step h3 button")).toHaveText(steps.map(({ name }) => name));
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
  await page.getByLabel("Your agent").selectOption("codex");
  await page.getByLabel("Your system").selectOption("windows");
  await expect(page.locator(".where")).toContainText("%USERPROFILE%\\.codex\\config.toml");
  await page.getByText("Tick servers").click();
  for (const name of ["Stripe", "SQLite"]) {
    await page.getByLabel("Filter the catalog").fill(name);
    await page.getByRole("checkbox").first().check();
  }
  await expectSameAsBinary(page, ambitWithConfig(configs["config.toml"]));
});

test("a snippet for Windows names its file as Windows does", async ({ page }) => {
  await openSite(page);
  await page.getByLabel("Your system").selectOption("Windows");
  await paste(page, configs["mcp.json"], "Claude Desktop");
  await expectOwnMap(page);
  await capabilityBox(page, "payments").click();
  await expect(page.locator(".ways figcaption")).toContainText("%APPDATA%\\Claude\\claude_desktop_config.json");
  await expect(page.locator("main")).not.toContainText("~/");
});

test("Back after a second paste selects no other server", async ({ page }) => {
  const configOf = (...names) => {
    const servers = names.map((name) => [name, { command: "npx", args: [name] }]);
    return JSON.stringify({ mcpServers: Object.fromEntries(servers) });
  };
  const selection = page.getByRole("region", { name: "Selection" });
  const select = async (name) => {
    await page.getByRole("combobox", { name: "Search the map" }).fill(name);
    await page.getByRole("option", { name: `${name} server` }).click();
    await expect(selection.getByRole("heading")).toHaveText(name);
  };
  await openSite(page);
  await paste(page, configOf("beta", "gamma"));
  await select("beta");
  await select("gamma");
  await paste(page, configOf("alpha", "delta", "gamma"));
  await select("alpha");
  await page.goBack();
  await expect(selection.getByRole("heading")).toHaveText("gamma");
  await page.goBack();
  await expect(selection).toHaveCount(0);
});

test("a paste that comes before the wasm waits for it, and says so", async ({ page }) => {
  const wasmRequested = new Promise((resolve) => page.route("**/ambit.wasm", resolve));
  await openSite(page);
  await paste(page, configs["mcp.json"]);
  await expect(page.getByText("Reading…")).toBeVisible();
  await expect(page.locator(".tally")).toContainText("Sample setup");
  await (await wasmRequested).continue();
  await expectOwnMap(page);
});

test("a paste says so if the wasm could not be loaded", async ({ page }) => {
  await page.route("**/ambit.wasm", (route) => route.abort());
  await openSite(page);
  await paste(page, configs["mcp.json"]);
  await expect(page.getByRole("alert")).toContainText("did not load");
});

test("a paste reaches no request, address or storage, and needs no network", async ({ page, context }) => {
  const requests = [];
  context.on("request", (request) => requests.push(request.url().replace(process.env.SITE, "")));
  await page.goto(process.env.SITE, { waitUntil: "networkidle" });
  const onLoad = [...requests].sort();
  expect(onLoad).toEqual(["", "ambit.wasm", "app.css", "app.js", "start.json", "worker.js"]);

  await context.setOffline(true);
  await paste(page, configs["mcp.json"]);
  await dropFiles(page, { ".mcp.json": faultyConfig });
  await downloadWith(page, page.locator(".fixes").getByRole("button", { name: "Download" }).last());
  await page.getByLabel("Convert for").selectOption("Zed");
  await expect(section(page, "Use these servers in another agent")).toContainText("context_servers");
  expect(await page.content()).not.toContain("PLANTED");
  await page.getByRole("link", { name: "Permissions" }).click();
  await page.getByLabel("Command").fill("hush --now");
  await expect(page.locator(".verdicts li")).toHaveCount(2);
  expect(page.url()).not.toContain("hush");
  await page.getByRole("link", { name: "Report" }).click();
  await capabilityBox(page, "browser-automation").click();
  await page.getByRole("button", { name: "hush-hush" }).click();
  await page.getByRole("button", { name: "Simulate an outage" }).click();
  await expect(headline(page)).toContainText("Without hush-hush");
  expect(page.url()).not.toContain("hush");
  expect(await page.content()).not.toContain("PLANTED");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  expect(await page.evaluate(() => document.cookie)).toBe("");
  expect(await page.evaluate(() => history.state)).toBeNull();
  expect(requests.sort()).toEqual(onLoad);
});
