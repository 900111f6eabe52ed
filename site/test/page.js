// Actions, assertions and sample configs that the page's tests share.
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

export function capabilityBox(page, name) {
  return page.locator(`.box[data-id="combo:${name}"]`);
}

/** The ids of the boxes on the map that have a class, such as "reached". */
export function boxIds(page, className) {
  return page.locator(`.box.${className}`).evaluateAll((boxes) => boxes.map((box) => box.dataset.id));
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

export async function paste(page, text, agent) {
  await page.getByRole("button", { name: /your setup/ }).click();
  if (agent) await page.getByLabel("Your agent").selectOption(agent);
  await page.getByLabel("Config").fill(text);
  await page.getByRole("button", { name: "Map it" }).click();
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

/** Waits until the map of a pasted setup has replaced the sample. */
export async function expectOwnMap(page) {
  await expect(page.getByRole("button", { name: "Change your setup" })).toBeVisible();
}
