// The report that a paste gives: its problems, their fixes, and converting its servers.
import { expect } from "@playwright/test";
import {
  capabilityBox,
  claudeSettings,
  configs,
  downloadWith,
  dropFiles,
  expectOwnMap,
  faultyConfig,
  headline,
  openSite,
  paste,
  section,
  test,
} from "./page.js";
import { scratchHome } from "./programs.js";

const problems = (page) => page.getByRole("list", { name: "Problems" }).getByRole("listitem");
const fixes = (page) => page.locator(".fixes");
const downloadIn = (page, part) => downloadWith(page, part.getByRole("button", { name: "Download" }));

test("the report has the binary's problems, then what runs unasked, the map and the steps", async ({ page }) => {
  const files = { ".mcp.json": faultyConfig, "settings.json": claudeSettings };
  const flags = Object.keys(files).flatMap((name) => ["--config", name]);
  const home = scratchHome(files);
  await openSite(page);
  await dropFiles(page, files);

  const expected = home.json(["doctor", ...flags]).problems;
  await expect(problems(page).locator(".message")).toHaveText(expected.map(({ message }) => `${message}.`));
  await expect(problems(page).locator(".marked i")).toHaveText(expected.map(({ line }) => String(line)));

  // The page takes the project to be outside the home folder.
  const [{ calls }] = home.json(["permissions", ...flags], { HOME: scratchHome().dir }).runtimes;
  const unasked = calls.filter(({ outcome }) => outcome === "allow").map(({ title }) => title);
  expect(unasked).toContain("git push --force");
  await expect(section(page, "What runs unasked").locator(".runs-unasked")).toHaveText(unasked);
  await expect(section(page, "What runs unasked")).toContainText("by Bash(git push:*) settings.json:4");

  await expect(page.locator("h1")).toHaveText(
    `${expected.length} problems to fix. ${unasked.length} kinds of call run unasked.`,
  );
  await expect(page.locator("main h2")).toHaveText([
    "Broken or unsafe",
    "What runs unasked",
    /^Claude Code rejects .mcp.json/,
    "Best next steps",
    "Use these servers in another agent",
  ]);
});

test("a problem shows its numbered lines, and leads to its line in the paste", async ({ page }) => {
  const text = '{"mcpServers": {\n  "a": {"command": "x"}\n  "b": {"command": "y"}\n}}';
  await openSite(page);
  await paste(page, text);
  await expect(page.locator("h1")).toHaveText("Nothing could be read, so there is no map yet.");
  await expect(problems(page)).toContainText('expected "," after the "a" entry.');
  await expect(problems(page)).toContainText("Pasted text, line 3, column 3");
  await expect(problems(page).locator("pre i")).toHaveText(["1", "2", "3", "4"]);
  await expect(page.locator(".gutter")).toHaveText("1 2 3 4");
  await expect(page.locator(".box")).toHaveCount(0);

  await page.getByRole("button", { name: "Edit line 3" }).click();
  const selected = await page.evaluate(() => {
    const { value, selectionStart, selectionEnd } = document.activeElement;
    return value.slice(selectionStart, selectionEnd);
  });
  expect(selected).toBe('  "b": {"command": "y"}');
  await page.keyboard.press("Backspace");
  await expect(problems(page)).toHaveCount(0);
  await expect(capabilityBox(page, "tool-protocol")).toHaveClass(/reached/);
});

test("a missing brace is shown where the indentation says that it is missing", async ({ page }) => {
  const servers = { a: { command: "x", env: { MODE: "on" } }, b: { command: "y" }, c: { command: "z" } };
  const lines = JSON.stringify({ mcpServers: servers }, null, 2).split("\n");
  await openSite(page);
  await paste(page, lines.toSpliced(6, 1).join("\n"));
  await expect(problems(page)).toContainText('the "{" on line 5 is not closed; going by the indentation');
  await expect(problems(page).locator(".marked")).toHaveText(/^6\s+"MODE": "on"$/);
});

test("a text that is no config is refused, whichever agent is named", async ({ page }) => {
  await openSite(page);
  await paste(page, '{"name": "x"}', "Claude Code");
  await expect(problems(page)).toContainText("no servers or settings of a known runtime are here");
  await expect(page.getByRole("list", { name: "Your files" })).toContainText("not read");
  await expect(page.locator("h1")).toHaveText("Nothing could be read, so there is no map yet.");
});

test("the fixed file is the one that “ambit doctor --fix” writes", async ({ page }) => {
  const home = scratchHome({ ".claude.json": faultyConfig });
  home.json(["doctor", "--fix", "--yes"], { NOTES_TOKEN: "PLANTED123456789" });
  const fixedByBinary = home.read(".claude.json");
  expect(String(fixedByBinary)).toMatch(/"type": "http".*\$\{NOTES_TOKEN\}.*\t\t\}\r\n\t\}/s);

  await openSite(page);
  await dropFiles(page, { ".claude.json": faultyConfig });
  await expect(fixes(page).locator(".added")).toHaveCount(3);
  await expect(fixes(page)).toContainText("so first export it as NOTES_TOKEN");
  expect((await downloadIn(page, fixes(page))).bytes).toEqual(fixedByBinary);

  await expect(fixes(page)).toContainText("Name it .claude.json again");

  await fixes(page).getByLabel("Refer to NOTES_TOKEN").uncheck();
  await expect(fixes(page).locator(".added")).toHaveCount(2);
  const withKey = String(fixedByBinary).replace(/\$\{NOTES_TOKEN\}/, "PLANTED123456789");
  expect(String((await downloadIn(page, fixes(page))).bytes)).toBe(withKey);
});

test("a paste is copied back fixed, with its own line ends", async ({ page }) => {
  await openSite(page);
  await page.getByLabel("Your agent").selectOption("Claude Code");
  await pasteFromClipboard(page, faultyConfig);
  await fixes(page).getByRole("button", { name: "Copy the file" }).click();
  await expect(fixes(page).getByRole("button", { name: "Copied" })).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied.split("\r\n")).toHaveLength(9);
  expect(copied).toBe(String((await downloadIn(page, fixes(page))).bytes));

  await paste(page, copied);
  await expect(page.locator("h1")).toContainText("Ambit found no problem.");
});

async function pasteFromClipboard(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.getByLabel("Config", { exact: true }).press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

test("an edit keeps a paste's line ends, and the fixes that were left out", async ({ page }) => {
  await openSite(page);
  await pasteFromClipboard(page, faultyConfig);
  await page.getByLabel("Agent of Pasted text").selectOption("Claude Code");
  await fixes(page).getByLabel("Refer to NOTES_TOKEN").uncheck();
  await expect(fixes(page).locator(".added")).toHaveCount(2);
  const before = String((await downloadIn(page, fixes(page))).bytes);

  await page.getByLabel("Config", { exact: true }).press("ControlOrMeta+Home");
  await page.keyboard.press("Enter");
  await expect(fixes(page)).toContainText("@@ -4,1");
  expect(String((await downloadIn(page, fixes(page))).bytes)).toBe(`\r\n${before}`);
});

test("another agent's config, pasted over the first, is not read as the first agent's", async ({ page }) => {
  await openSite(page);
  await pasteFromClipboard(page, faultyConfig);
  await page.getByLabel("Agent of Pasted text").selectOption("Claude Code");
  await pasteFromClipboard(page, 'sandbox_mode = "danger-full-access"\napproval_policy = "never"\n');
  await expect(page.getByLabel("Agent of Pasted text")).toHaveValue("codex");
  await expect(page.locator("h1")).toContainText("Any command runs unasked in Codex.");
});

test("the switch of agent hides no problem, and starts from all agents for new files", async ({ page }) => {
  await openSite(page, "#in=codex");
  await dropFiles(page, { ".mcp.json": faultyConfig, "config.toml": configs["config.toml"] });
  await expect(page.locator(".tally")).toContainText("reached with Claude Code and Codex");
  await page.getByLabel("Show one agent").selectOption("Codex");
  await expect(page.locator("h1")).toHaveText(/^4 problems to fix.* unasked in Codex.$/);
  await expect(problems(page).filter({ hasText: ".mcp.json" })).toHaveCount(3);
});

const servers = `{"mcpServers": {
  "browser": {"command": "npx", "args": ["-y", "@playwright/mcp@1"]},
  "notes": {"command": "notes", "env": {"NOTES_TOKEN": "PLANTED123456789"}}
}}`;

for (const [agent, file, own] of [
  ["codex", ".codex/config.toml", `# Mine, with odd   spacing.\r\n${configs["config.toml"].replaceAll("\n", "\r\n")}`],
  ["opencode", ".config/opencode/opencode.json", undefined],
]) {
  test(`the servers are converted for ${agent} as “ambit add” writes them`, async ({ page }) => {
    const home = scratchHome({ ".cursor/mcp.json": servers, ...(own && { [file]: own }) });
    for (const name of ["browser", "notes"]) home.json(["add", name, "--to", agent, "--yes", "--no-check"]);
    const base = file.split("/").at(-1);

    await openSite(page);
    await dropFiles(page, { "mcp.json": servers, ...(own && { [base]: own }) });
    await page.getByLabel("Convert for").selectOption(agent);
    const converted = section(page, "Use these servers in another agent");
    await expect(converted).toContainText("Export NOTES_TOKEN with the key in the entry at mcp.json:3");
    await expect(converted.getByText("do not overwrite it")).toHaveCount(own ? 0 : 1);
    expect(await downloadIn(page, converted)).toEqual({ name: base, bytes: home.read(file) });
  });
}

test("a package.json makes the next steps the project's own", async ({ page }) => {
  const manifest = '{"dependencies": {"stripe": "^19.0.0", "resend": "^6.0.0"}}';
  const home = scratchHome({ "mcp.json": configs["mcp.json"], "package.json": manifest });
  const { steps } = home.json(["next", "--config", "mcp.json", "--config", "package.json"]);
  expect(steps[0].evidence[0].text).toContain("Stripe (package.json)");

  await openSite(page);
  await paste(page, configs["mcp.json"]);
  await expect(page.getByText("These steps are general")).toBeVisible();
  await page.getByRole("button", { name: "Paste another" }).click();
  await page.keyboard.insertText(manifest);
  await expect(page.getByRole("list", { name: "Your files" })).toContainText("a project’s file");
  await expect(headline(page)).toContainText("You take payments with Stripe");

  await page.getByRole("button", { name: "Remove Pasted text 2" }).click();
  await dropFiles(page, { "package.json": manifest });
  await expect(page.locator(".step > p").first()).toHaveText(steps[0].evidence[0].text);
  await expect(page.locator(".step h3 button")).toHaveText(steps.slice(0, 3).map(({ name }) => name));
  await expect(page.getByText("These steps are general")).toHaveCount(0);
});

test("a config that could be any agent's asks whose it is", async ({ page }) => {
  await openSite(page);
  await paste(page, '{"mcpServers": {"a": {"command": "x"}}}');
  await expect(page.locator("h1")).toHaveText("Ambit found no problem. Choose the agent to learn more.");
  await page.getByLabel("Agent of Pasted text").selectOption("Gemini CLI");
  await expectOwnMap(page);
  await expect(section(page, "What runs unasked").getByRole("article")).toContainText("Gemini CLI");
  await expect(capabilityBox(page, "shell-execution")).toHaveClass(/reached/);
});
