// Actions, assertions and sample configs that the page's tests share.
import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

/** A test that also fails on any console error, which includes a breach of the Content-Security-Policy. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      // Some tests make a request fail on purpose.
      const isFailedRequest = message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !isFailedRequest) errors.push(message.text());
    });
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** A config in each format. The name "hush-hush" and the value "PLANTED…" are what tests look for in a leak. */
export const configs = {
  "mcp.json": `{"mcpServers": {
    "hush-hush": {
      "command": "npx",
      "args": ["-y", "@playwright/mcp@latest"],
      "env": {"API_KEY": "PLANTED123456"},
      "envFile": ".env"
    },
    "errors": {"url": "https://mcp.sentry.dev/mcp"}
  }}`,
  "config.toml": `[mcp_servers.pay]
url = "https://mcp.stripe.com"

[mcp_servers.db]
command = "uvx"
args = ["mcp-server-sqlite"]
`,
  "config.yaml": `extensions:
  vectors:
    type: stdio
    enabled: true
    cmd: uvx
    args: [mcp-server-qdrant]
`,
};

/** A config of Claude Code's with three mistakes that have a fix, in CRLF and with odd spacing. */
export const faultyConfig = [
  "{",
  '\t"mcpServers" :  {',
  '\t\t"linear": {"url": "https://mcp.linear.app/mcp"},',
  '\t\t"notes": {',
  '\t\t\t"command": "sh",',
  '\t\t\t"env": {"NOTES_TOKEN": "PLANTED123456789"}',
  "\t\t},",
  "\t}",
  "}",
].join("\r\n");

export const claudeSettings = `{
  "permissions": {
    "defaultMode": "default",
    "allow": ["Bash(npm test)", "Bash(git push:*)"],
    "deny": ["Read(./.env)"]
  }
}`;

export function capabilityBox(page, name) {
  return page.locator(`.box[data-id="combo:${name}"]`);
}

/** The ids of the boxes on the map that have a class, such as "reached". */
export function boxIds(page, className) {
  return page.locator(`.box.${className}[data-id]`).evaluateAll((boxes) => boxes.map((box) => box.dataset.id));
}

export function idsOf(items) {
  return items.map(({ id }) => id);
}

export async function pressKeys(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function openSite(page, hash = "") {
  await page.goto(process.env.SITE + hash);
  await expect(page.locator("h1")).toBeVisible();
}

/** Pastes a text into the first box, with an agent chosen beforehand if one is given. */
export async function paste(page, text, agent) {
  if (agent) await page.getByLabel("Your agent").selectOption(agent);
  await page.getByLabel("Config", { exact: true }).fill(text);
}

export function headline(page) {
  return page.locator(".headline");
}

export function section(page, name) {
  return page.getByRole("region", { name, exact: true });
}

/** Clicks a button, and returns the name and the bytes of the file that it saves. */
export async function downloadWith(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** The word that the page has for an outcome that the binary prints as JSON. */
export function outcomeWord({ outcome, stopped_by_sandbox }) {
  if (outcome === "allow" && stopped_by_sandbox) return "sandboxed";
  return { allow: "runs unasked", ask: "asks", deny: "refused", unknown: "unknown" }[outcome];
}

/** Drops files on the page. `files` maps each name to a string or a Buffer. */
export async function dropFiles(page, files) {
  const serializable = Object.entries(files).map(([name, content]) => ({ name, bytes: [...Buffer.from(content)] }));
  const dataTransfer = await page.evaluateHandle((dropped) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of dropped) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, serializable);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** Expects axe to find no violation, and the page to be no wider than the window. */
export async function expectAccessibleAndFitting(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
  const pageWidth = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(pageWidth).toBeLessThanOrEqual(page.viewportSize().width);
}

/** Waits until the report on all that has been given has replaced the sample. */
export async function expectOwnMap(page) {
  await expect(page.getByRole("link", { name: "Report" })).toBeVisible();
  await expect(page.getByText("Reading…")).toHaveCount(0);
}
