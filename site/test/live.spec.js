// The live view of an agent, against the real binary and a mock model.
import { expect } from "@playwright/test";
import { expectAccessibleAndFitting, test } from "./page.js";
import { scratchHome } from "./programs.js";

const markup = "<img src=x onerror=alert(1)>";
const turns = [
  `edit {"path": "a.html", "new_text": "${markup}\\n"}`,
  `shell {"command": "echo DB_PASSWORD=$(echo hunter)2; until test -e go-on; do sleep 0.05; done"}`,
  "say All **done**.",
];

test("the live view shows steps and diffs as text, to the holder of its link alone", async ({ page, request }) => {
  const home = scratchHome({ turns: turns.join("\n"), "app/.git/HEAD": "ref: refs/heads/topic\n" });
  const run = await home.runLive("app", "../turns", "write a page");
  try {
    const entries = new URL("/api/entries", run.url).href;
    expect((await request.get(entries)).status()).toBe(401);
    const headers = { Authorization: `Bearer ${run.url.split("token=")[1]}` };
    expect((await request.get(entries, { headers })).status()).toBe(200);
    expect((await request.get(entries, { headers: { ...headers, Origin: "https://a.example" } })).status()).toBe(403);
    expect((await request.post(entries, { headers })).status()).toBe(405);

    await page.goto(run.url);
    await expect(page.locator(".added")).toHaveText(`+${markup}`);
    await expect(page.locator("img")).toHaveCount(0);
    expect(page.url()).not.toContain("token");

    home.write("app/go-on", "");
    await expect(page.getByRole("status")).toHaveText("The agent has ended.");
    await expect(page.locator("li > b")).toHaveText(["you", "ran", "ran", "agent"]);
    await expect(page.locator("pre").last()).toContainText("DB_PASSWORD=[REDACTED");
    await expectAccessibleAndFitting(page);
  } finally {
    run.stop();
  }
});
