// The Permissions view and the table of servers by agent, against what the binary says.
import { expect } from "@playwright/test";
import { claudeSettings, configs, dropFiles, expectOwnMap, openSite, outcomeWord, section, test } from "./page.js";
import { scratchHome } from "./programs.js";

const verdicts = (page) => page.locator(".tested .verdicts li");

test("the table has the binary's outcome for each call in each agent", async ({ page }) => {
  const { runtimes } = scratchHome().json(["permissions", "--demo"]);
  await openSite(page, "#view=permissions");
  const table = section(page, "Permissions by agent");
  await expect(table.getByRole("columnheader")).toHaveText([/call/, ...runtimes.map(({ name }) => name)]);
  const titles = new Set(runtimes.flatMap(({ calls }) => calls.map(({ title }) => title)));
  await expect(table.locator(".calls th")).toHaveText([...titles]);
  const cells = [...titles].flatMap((title) => runtimes.map(({ calls }) => calls.find((call) => call.title === title)));
  await expect(table.locator(".calls td")).toHaveText(cells.map((call) => (call ? outcomeWord(call) : "–")));

  await table.getByRole("button", { name: "git push", exact: true }).click();
  const push = runtimes.at(-1).calls.find(({ title }) => title === "git push");
  await expect(table.locator(".why")).toContainText(push.reason);
});

test("a typed call has the binary's verdicts and the line that decides, as it is typed", async ({ page }) => {
  const files = { "settings.json": claudeSettings, "config.toml": configs["config.toml"] };
  const home = scratchHome(files);
  const flags = Object.keys(files).flatMap((name) => ["--config", name]);
  const expectBinarysVerdicts = async (kind, subject) => {
    const { runtimes } = home.json(["permissions", "test", ...flags, "--kind", kind, "--", subject]);
    await expect(verdicts(page).locator(".outcome")).toHaveText(runtimes.map(outcomeWord));
    await expect(verdicts(page).locator("p")).toContainText(runtimes.map(({ reason }) => reason));
  };
  await openSite(page);
  await dropFiles(page, files);
  await expectOwnMap(page);
  await page.getByRole("link", { name: "Permissions" }).click();

  await page.getByLabel("Command").pressSequentially("npm test");
  await expectBinarysVerdicts("sh", "npm test");
  await expect(verdicts(page).first()).toHaveText(/runs unasked.*Bash\(npm test\) settings.json:4/);
  await page.keyboard.type(" && cat .env");
  await expectBinarysVerdicts("sh", "npm test && cat .env");
  await expect(verdicts(page).first()).toHaveText(/refused.*Read\(.\/.env\) settings.json:5/);

  await page.getByLabel("Kind of call").selectOption("mcp");
  await page.getByLabel("Tool, as server/tool").fill("pay");
  await expect(page.locator(".tested")).toContainText("write server/tool");
  await page.keyboard.type("/create_refund");
  await expectBinarysVerdicts("mcp", "pay/create_refund");
  await page.getByLabel("Tool, as server/tool").clear();
  await expect(verdicts(page)).toHaveCount(0);
});

test("a typed command is judged for the agent that a file is guessed to be of", async ({ page }) => {
  await openSite(page);
  await dropFiles(page, { "mcp.json": '{"mcpServers": {"a": {"command": "x"}}}' });
  await expectOwnMap(page);
  await page.getByRole("link", { name: "Permissions" }).click();
  await page.getByRole("button", { name: "npm test" }).click();
  await expect(verdicts(page)).toHaveText([/^Cursor/]);
});

test("My Setup has the binary's table of servers by agent, with drift marked", async ({ page }) => {
  const playwright = (...args) => JSON.stringify({ mcpServers: { browser: { command: "npx", args } } });
  const files = {
    ".claude.json": playwright("@playwright/mcp@1"),
    "mcp_config.json": playwright("@playwright/mcp@1", "--headless"),
    "config.toml": `${configs["config.toml"]}enabled = false\n`,
  };
  const { runtimes, servers } = scratchHome(files).json([
    "compare",
    ...Object.keys(files).flatMap((name) => ["--config", name]),
  ]);
  const words = { yes: "on", off: "off", no: "–" };
  const cells = servers.flatMap(({ by_runtime, drift }) =>
    runtimes.map(({ id }) => words[by_runtime[id]] + (drift?.[id] ? " drift" : "")),
  );
  expect(cells).toEqual(expect.arrayContaining(["on", "off", "on drift"]));

  await openSite(page);
  await dropFiles(page, files);
  await expectOwnMap(page);
  await page.getByRole("link", { name: "My Setup" }).click();
  await page.getByRole("link", { name: "By agent" }).click();
  await expect(section(page, "Servers by agent").locator("tbody td")).toHaveText(cells);
  await expect(page.getByRole("list", { name: "Drift" })).toContainText("--headless only here");
});
