// Dropping several files: each has its own agent, and the map is always that of the list.
import { expect } from "@playwright/test";
import { boxIds, capabilityBox, configs, dropFiles, expectOwnMap, headline, idsOf, openSite, test } from "./page.js";
import { scratchHome } from "./programs.js";

const cursorFile = '{"mcpServers": {"browser": {"command": "npx", "args": ["@playwright/mcp@1"]}}}';
const editedCursorFile = '{"mcpServers": {"pay": {"url": "https://mcp.stripe.com"}}}';
const kiroFile = '{"mcpServers": {"vectors": {"command": "uvx", "args": ["mcp-server-qdrant"], "autoApprove": []}}}';

const rows = (page) => page.getByRole("list", { name: "Your files" }).getByRole("listitem");
const agentOf = (page, name) => page.getByLabel(`Agent of ${name}`, { exact: true });

test("with Codex picked, Cursor's mcp.json is still Cursor's, as a guess that can be changed", async ({ page }) => {
  await openSite(page);
  await page.getByLabel("Your agent").selectOption("Codex");
  await dropFiles(page, { "mcp.json": cursorFile, "config.toml": configs["config.toml"] });
  await expect(agentOf(page, "mcp.json")).toHaveValue("cursor");
  await expect(agentOf(page, "config.toml")).toHaveValue("codex");
  await expect(rows(page).filter({ hasText: "a guess" })).toHaveText([/^mcp.json/]);

  const home = scratchHome({ ".cursor/mcp.json": cursorFile, "config.toml": configs["config.toml"] });
  const { nodes } = home.json(["graph", "--config", ".cursor/mcp.json", "--config", "config.toml"]);
  const reached = nodes.filter(({ kind, state }) => kind === "combo" && state === "reached");
  expect(idsOf(reached)).toContain("combo:browser-automation");
  expect(await boxIds(page, "reached")).toEqual(idsOf(reached));

  await agentOf(page, "mcp.json").selectOption("Roo Code");
  await expect(page.locator(".tally")).toContainText("Roo Code");
  await expect(page.getByText("a guess")).toHaveCount(0);
});

test("Cursor's and Kiro's mcp.json are told apart, dropped together or one by one", async ({ page }) => {
  await openSite(page);
  await dropFiles(page, { "mcp.json": cursorFile });
  await dropFiles(page, { "mcp.json": kiroFile });
  await expect(agentOf(page, "mcp.json")).toHaveValue("cursor");
  await expect(agentOf(page, "(2)/mcp.json")).toHaveValue("kiro");

  await page.getByRole("button", { name: "Back to the sample" }).click();
  await expect(page.locator(".tally")).toContainText("Sample setup");
  const asUpload = (text) => ({ name: "mcp.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await page.getByLabel("Add or drop files").setInputFiles([kiroFile, cursorFile].map(asUpload));
  await expect(agentOf(page, "mcp.json")).toHaveValue("kiro");
  await expect(agentOf(page, "(2)/mcp.json")).toHaveValue("cursor");
});

test("removing a file changes the map at once, and keeps the focus in the list", async ({ page }) => {
  await openSite(page);
  await dropFiles(page, { "mcp.json": cursorFile, "config.toml": configs["config.toml"] });
  await expectOwnMap(page);
  await expect(capabilityBox(page, "payments")).toHaveClass(/reached/);
  await page.getByRole("button", { name: "Remove config.toml" }).press("Enter");
  await expect(capabilityBox(page, "payments")).toHaveClass(/next/);
  await expect(agentOf(page, "mcp.json")).toBeFocused();

  await page.getByRole("button", { name: "Remove mcp.json" }).press("Enter");
  await expect(page.locator(".tally")).toContainText("Sample setup");
  await expect(page.getByLabel("Config", { exact: true })).toBeFocused();
});

test("an edited file takes the place of its old copy, and keeps the agent that was chosen", async ({ page }) => {
  await openSite(page);
  await dropFiles(page, { "mcp.json": cursorFile });
  await agentOf(page, "mcp.json").selectOption("Kiro");
  await dropFiles(page, { "mcp.json": editedCursorFile });
  await expect(capabilityBox(page, "payments")).toHaveClass(/reached/);
  await expect(capabilityBox(page, "browser-automation")).not.toHaveClass(/reached/);
  await expect(rows(page)).toHaveCount(1);
  await expect(agentOf(page, "mcp.json")).toHaveValue("kiro");

  await page.getByRole("button", { name: "Keep both" }).click();
  await expect(rows(page)).toHaveCount(2);
  await expect(capabilityBox(page, "browser-automation")).toHaveClass(/reached/);
  await expect(capabilityBox(page, "payments")).toHaveClass(/reached/);
});

test("a broken file stays on the list with its warning, until it is fixed", async ({ page }) => {
  const warning = page.locator(".finding .caveat");
  await openSite(page);
  await dropFiles(page, { "config.toml": configs["config.toml"], "mcp.json": "{,}" });
  await expect(warning).toContainText("mcp.json:1:2 was not read");
  await dropFiles(page, { "config.yaml": configs["config.yaml"] });
  await expect(rows(page)).toHaveText([/^config.toml/, /^mcp.json\s*not read/, /^config.yaml/]);
  await expect(capabilityBox(page, "vector-store")).toHaveClass(/reached/);
  await expect(warning).toContainText("mcp.json:1:2 was not read");

  await dropFiles(page, { "mcp.json": kiroFile });
  await expect(agentOf(page, "mcp.json")).toHaveValue("kiro");
  await expect(rows(page)).toHaveCount(3);
  await expect(warning).toHaveCount(0);
});

test("what a rejected file holds is not mapped as working", async ({ page }) => {
  await openSite(page);
  await dropFiles(page, { ".mcp.json": cursorFile.replace("]}}", "]},}") });
  await expect(headline(page)).toHaveText(
    "Claude Code rejects .mcp.json, so Browser Automation and Tool Protocol do not work.",
  );
  expect(await boxIds(page, "not-loaded")).toEqual(["combo:tool-protocol", "combo:browser-automation"]);
  await expect(rows(page)).toContainText("rejected");
  await page.getByRole("link", { name: "My Setup" }).click();
  await expect(page.getByRole("row", { name: /^browser/ })).toContainText("not loaded");
});
