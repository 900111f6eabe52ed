// What only "ambit web" can do, against the real binary on a scratch home.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import {
  test as base,
  capabilityBox,
  claudeSettings,
  configs,
  expectAccessibleAndFitting,
  headline,
  pressKeys,
  section,
} from "./page.js";
import { fakeProgram, scratchHome } from "./programs.js";

const configPath = ".codex/config.toml";
const originalConfig = `# Mine, with odd   spacing.\n${configs["config.toml"]}`;

const test = base.extend({
  /** A scratch home with one config. Its `open` starts "ambit web" there and shows a view. */
  home: async ({ page }, use) => {
    const home = scratchHome({ [configPath]: originalConfig });
    let server;
    await use({
      ...home,
      readConfig: () => readFileSync(join(home.dir, configPath), "utf8"),
      proposalStates() {
        const { proposals } = JSON.parse(home.ambit(["proposals", "--json"]));
        return proposals.map(({ id, state }) => `${id} ${state}`);
      },
      async open(view, ...flags) {
        server = await home.web(...flags);
        await page.goto(`${server.url}&view=${view}`);
      },
    });
    server?.stop();
  },
});

test("proposals are decided together by keyboard, and none is applied", async ({ page, home }) => {
  const purpose = "<img src=x onerror=document.title='run'>";
  home.ambit(["propose", "hosting", "--purpose", purpose]);
  home.ambit(["propose", "browser-automation"]);
  home.ambit(["propose", "backups"]);
  await home.open("proposals");
  const card = (id) => page.getByRole("article", { name: `${id}:` });
  await expect(card("p1")).toContainText(purpose);
  await expect(page.getByRole("button", { name: "Approve" })).toBeDisabled();

  await card("p2").getByRole("checkbox").focus();
  await pressKeys(page, "Space", "Tab", "Space", "Tab", "Enter");
  await expect(card("p1").locator(".code pre")).toHaveText("ambit apply p1");
  await expect(card("p2").locator(".code pre")).toHaveText("ambit apply p2");
  await expect(page.getByRole("status")).toContainText("Approved p2 and p1");
  expect(home.proposalStates()).toEqual(["p3 waiting", "p2 approved", "p1 approved"]);

  await card("p3").getByRole("checkbox").check();
  await page.getByRole("button", { name: "Reject" }).click();
  await expect(card("p3")).toContainText("rejected by");
  await expect(card("p3").getByRole("checkbox")).toHaveCount(0);
  expect(home.readConfig()).toBe(originalConfig);

  home.ambit(["propose", "backups"]);
  await expect(card("p4")).toContainText(/Earlier.*p3.*rejected/);
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessibleAndFitting(page);
  await page.getByRole("link", { name: "Audit" }).click();
  await page.getByLabel("Search the audit trail").fill("action:approve");
  await expect(page.locator("tbody tr")).toHaveCount(2);
});

test("an imported server's card has its whole command, and a step for each file", async ({ page, home }) => {
  const script = "echo '<b>hi</b>' && exec notes-mcp";
  const env = { NOTES_TOKEN: `\${env:NOTES_TOKEN}` };
  const servers = [{ name: "notes", transport: "stdio", command: "sh", args: ["-c", script], env, scope: "user" }];
  const runtimes = ["codex", "zed"].map((id) => ({ id, servers }));
  const file = join(home.dir, "agents.json");
  writeFileSync(file, JSON.stringify({ ambit_setup: 1, runtimes }));
  home.ambit(["import", file]);
  await home.open("proposals");
  const card = page.getByRole("article", { name: "p1:" });
  await expect(card.locator(".diff").first()).toContainText(/^NOTES_TOKEN=.* sh -c .*<b>hi<\/b>.* && exec notes-mcp/);
  await expect(card).toContainText(/1\. Edit ~\/.codex\/config.toml.*2\. Create .*zed\/settings.json/s);
  await expect(card).toContainText("In Zed, notes cannot refer to NOTES_TOKEN");
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessibleAndFitting(page);
});

test("a call that the gate holds is approved on the page, and then passes once", async ({ page, home }) => {
  const call = JSON.stringify({ tool_name: "Bash", tool_input: { command: "terraform destroy" } });
  const askGate = () => home.ambit(["gate", "--runtime", "codex"], call);
  expect(askGate()).toContain("ambit approve p1");
  await home.open("proposals");
  const card = page.getByRole("article", { name: "p1:" });
  await expect(card).toContainText("destroys all the infrastructure");
  await card.getByRole("checkbox").check();
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(card).toContainText("try the same call again");
  await expect(card).not.toContainText("adapter");
  expect(askGate()).toBe("");
  expect(askGate()).toContain("ambit approve p2");
});

test("a decision on a draft other than the one shown is refused, with the reason", async ({ page, home }) => {
  home.ambit(["propose", "hosting"]);
  // The page is given a hash that the stored draft does not have, as if the draft had changed since.
  await page.route("**/api/page*", async (route) => {
    const headers = { ...route.request().headers(), "if-none-match": "" };
    const response = await route.fetch({ headers }).catch(() => undefined);
    if (!response) return;
    const json = await response.json();
    json.proposals[0].hash = "0".repeat(64);
    await route.fulfill({ json });
  });
  await home.open("proposals");
  await page.getByRole("checkbox").check();
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByRole("alert")).toContainText("p1 is not the draft that was shown");
  expect(home.proposalStates()).toEqual(["p1 waiting"]);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a server is switched off and on, which restores the file byte for byte", async ({ page, home }) => {
  await home.open("setup");
  const pay = page.getByRole("switch", { name: "pay in Codex" });
  await expect(page.getByRole("switch")).toHaveCount(2);
  await pay.click();
  await expect(pay).not.toBeChecked();
  expect(home.readConfig()).toContain("enabled = false");
  await expect(page.getByRole("switch", { name: "db in Codex" })).toBeChecked();
  await expect(pay).toBeEnabled();
  await expectAccessibleAndFitting(page);

  await page.keyboard.press("Space");
  await expect(pay).toBeChecked();
  expect(home.readConfig()).toBe(originalConfig);
});

test("with no records, each section suggests the same command as the terminal", async ({ page, home }) => {
  await home.open("cost");
  const commandsInPageOrder = ["usage", "attention", "opportunities"];
  for (const [i, command] of commandsInPageOrder.entries()) {
    const { missing, start } = JSON.parse(home.ambit([command, "--json"]));
    await expect(page.locator("main")).toContainText(missing);
    await expect(page.locator(".absent pre").nth(i)).toHaveText(start);
  }
  await expect(page.locator("main")).not.toContainText("$0");
});

test("a model with no price is unpriced, and never free", async ({ page, home }) => {
  const logLine = (model) =>
    JSON.stringify({
      type: "assistant",
      timestamp: new Date().toISOString(),
      sessionId: "s",
      requestId: model,
      message: { id: model, model, usage: { input_tokens: 12_250, output_tokens: 400_000 } },
    });
  home.write(".claude/projects/shop/s.jsonl", `${logLine("claude-haiku-4-5")}\n${logLine("home-made")}\n`);
  await home.open("cost");
  const row = (name) => page.getByRole("table", { name: "By model" }).getByRole("row", { name });
  await expect(row("home-made").getByRole("cell")).toHaveText(["12.2k", "400k", "0", "0", "412k", "unpriced"]);
  expect(home.ambit(["usage", "--by", "model"])).toMatch(/home-made +12\.2k/);
  await expect(row(/^all/)).toContainText(/\$[\d.]+\+/);
  await expect(page.locator(".caveat")).toContainText("Unpriced: home-made");
  await expect(page.getByRole("img", { name: /Cost per day/ }).locator(".partial")).toHaveCount(1);
});

test("Environment lists the devices and services", async ({ page, home }) => {
  const settings = `[devices.nas]
url = "tcp://nas.invalid:22"

[services.wiki]
url = "http://nas.invalid"
`;
  home.write(".config/ambit/ambit.toml", settings);
  await home.open("setup&section=environment");
  const section = page.getByRole("region", { name: "Devices and services" });
  await expect(section.getByRole("rowheader")).toHaveText(["nas", "wiki"]);
});

test("a damaged database is named in every view, and no view takes it for empty", async ({ page, home }) => {
  home.write(".local/share/ambit/graph.db", "This is no database. ".repeat(20));
  await home.open("");
  const warning = "~/.local/share/ambit/graph.db: the database is damaged";
  await expect(page.getByRole("alert")).toContainText(warning);
  await expectAccessibleAndFitting(page);
  for (const view of ["Time & cost", "Audit", "Proposals"]) {
    await page.getByRole("link", { name: view }).click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText(`${view} cannot be shown`);
    await expect(page.getByRole("alert")).toContainText(warning);
  }
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessibleAndFitting(page);

  rmSync(join(home.dir, ".local/share/ambit/graph.db"));
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a log that cannot be read is named", async ({ page, home }) => {
  home.write(".local/share/opencode/opencode.db", "This is no database. ".repeat(20));
  await home.open("cost");
  await expect(page.getByRole("alert")).toContainText("opencode.db was not read");
});

const brokenServer = (...args) => ({ command: fakeProgram, args: ["server", "-exit", "3", ...args] });

test("the headline names each server that fails", async ({ page, home }) => {
  rmSync(join(home.dir, configPath));
  const mcpServers = { notes: brokenServer(), wiki: { command: "no-such-program" } };
  home.write(".cursor/mcp.json", JSON.stringify({ mcpServers }));
  home.json(["verify", "mcp:notes", "mcp:wiki"]);
  await home.open("");
  await expect(headline(page)).toContainText("The notes and wiki servers failed their checks");
});

test("a failed proposal says why, and one that is all by hand offers no apply", async ({ page, home }) => {
  const { command, args } = brokenServer();
  home.json(["add", "broken", "--to", "codex", "--yes", "--", command, ...args]);
  expect(home.json(["propose", "local-runtime"]).by_hand).toBe(true);
  expect(home.ambit(["approve", "p2"])).not.toContain("ambit apply");
  await home.open("proposals");
  const card = (id) => page.getByRole("article", { name: `${id}:` });
  await expect(card("p1")).toContainText("undone, because mcp:broken failed its check: exited: it ended with status 3");
  await expect(card("p2")).toContainText("Do its steps yourself");
  await expect(card("p2")).not.toContainText("ambit apply");
});

test("the audit trail is searched by a path as the page shows it", async ({ page, home }) => {
  home.write(".claude.json", "{}");
  home.json(["add", "notes", "--to", "claude-code", "--yes", "--no-check", "--", "notes"]);
  const { events } = home.json(["audit", "~/.claude.json"]);
  expect(events).toHaveLength(1);
  await home.open("audit");
  await page.getByLabel("Search the audit trail").fill("~/.claude.json");
  await expect(page.locator("tbody tr")).toHaveText([/apply.*~\/.claude.json/]);
});

test("the switch narrows the map, and starts from the agent that --in names", async ({ page, home }) => {
  home.write(".cursor/mcp.json", configs["mcp.json"]);
  await home.open("", "--in", "cursor");
  await expect(page.getByLabel("Show one agent")).toHaveValue("cursor");
  await expect(capabilityBox(page, "payments")).toHaveClass(/next/);
  await page.getByLabel("Show one agent").selectOption("All agents");
  await expect(capabilityBox(page, "payments")).toHaveClass(/reached/);
  await page.getByLabel("Show one agent").selectOption("Codex");
  await expect(capabilityBox(page, "browser-automation")).toHaveClass(/next/);
  await page.reload();
  await expect(page.locator(".tally")).toContainText("reached with Codex");
});

test("a link to an agent that there is none of leads back to all of them", async ({ page, home }) => {
  await home.open("&in=nope");
  await expect(page.locator("main")).toContainText('no runtime "nope"');
  await page.getByRole("link", { name: "Show all agents" }).click();
  await expect(capabilityBox(page, "payments")).toHaveClass(/reached/);
});

test("a typed command is judged by the files as they are now", async ({ page, home }) => {
  home.write(".claude/settings.json", claudeSettings);
  await home.open("permissions");
  await page.getByLabel("Command").fill("npm test");
  const verdict = page.locator(".tested .verdicts li").filter({ hasText: "Claude Code" });
  await expect(verdict).toHaveText(/runs unasked.*Bash\(npm test\) ~\/.claude\/settings.json:4/);
  home.write(".claude/settings.json", claudeSettings.replace("Read(./.env)", "Bash(npm:*)"));
  await expect(verdict).toHaveText(/refused.*Bash\(npm:\*\) ~\/.claude\/settings.json:5/);
});

test("Weight has what “ambit weigh” has, and shows the command that saves most", async ({ page, home }) => {
  home.write(".codex/AGENTS.md", "Write short functions, and test each of them.\n".repeat(200));
  home.write(".codex/skills/notes/SKILL.md", "---\nname: notes\ndescription: Writes release notes.\n---\n");
  const { runtimes, saving } = home.json(["weigh"]);
  const [{ total_tokens, parts }] = runtimes;
  await home.open("setup&section=weight");
  const codex = section(page, `Codex: about ${total_tokens.toLocaleString("en")} tokens`);
  await expect(codex.locator("td:last-child")).toHaveText(parts.map(({ tokens }) => tokens.toLocaleString("en")));
  await expect(page.locator(".code pre")).toHaveText(saving.command);
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessibleAndFitting(page);
});

test("the suggested rules are the binary's, with a command and no button that accepts one", async ({ page, home }) => {
  const { suggestions, saved } = home.json(["permissions", "suggest", "--demo"]);
  await home.open("permissions", "--demo");
  const suggested = section(page, "Suggested rules");
  await expect(suggested).toContainText(`would have saved ${saved} prompts`);
  await expect(suggested.locator("p > code")).toHaveText(suggestions.map(({ rule }) => rule));
  await expect(suggested.locator("pre")).toHaveText(suggestions.map(({ id }) => `ambit permissions accept ${id}`));
  await expect(suggested.getByRole("button")).toHaveText(suggestions.map(() => "Copy"));
  await expectAccessibleAndFitting(page);
});
