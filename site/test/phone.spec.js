// The map on a phone, where it is a list by era.
import { expect } from "@playwright/test";
import { boxIds, capabilityBox, headline, idsOf, openSite, test } from "./page.js";
import { scratchHome } from "./programs.js";

test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

async function expectAllInView(boxes) {
  for (const box of await boxes.all()) await expect(box).toBeInViewport({ ratio: 1 });
}

test("the first screen has the title, the paste box and what the headline names", async ({ page }) => {
  await openSite(page);
  const named = page.getByRole("list", { name: "Named in the headline" }).getByRole("button");
  await expect(named).toHaveText([/Vector Store/, /Retrieval/]);
  await expectAllInView(page.locator("h1, textarea, .headline"));
  await expectAllInView(named);
});

test("the map is a list by era, with the binary's states, and needs no panning", async ({ page }) => {
  const { nodes, eras } = scratchHome().json(["graph", "--demo"]);
  await openSite(page);
  await expect(page.locator(".canvas")).toHaveCount(0);
  for (const { number, name } of eras) {
    const inEra = nodes.filter((node) => node.kind === "combo" && node.era === number);
    await expect(page.getByRole("list", { name: `${name} era` }).locator(".name")).toHaveText(inEra.map((n) => n.name));
  }
  const reached = nodes.filter(({ kind, state }) => kind === "combo" && state === "reached");
  expect((await boxIds(page, "reached")).sort()).toEqual(idsOf(reached).sort());
  const rightEdges = await page.locator(".box").evaluateAll((all) => all.map((b) => b.getBoundingClientRect().right));
  expect(Math.max(...rightEdges)).toBeLessThan(390);
});

test("what a tap lights is in view, and closing returns to the box", async ({ page }) => {
  const { stops, survives, unreached } = scratchHome().json(["impact", "tool-protocol", "--demo"]);
  await openSite(page);
  await capabilityBox(page, "launch-ready").tap();
  await expect(page.locator(".box")).toHaveCount(1 + (await page.locator(".links .chip").count()));
  await expectAllInView(page.locator(".box"));
  await page.getByRole("button", { name: "Close the selection" }).tap();
  await expect(capabilityBox(page, "launch-ready")).toBeInViewport({ ratio: 1 });
  await expect(capabilityBox(page, "launch-ready")).toBeFocused();

  await capabilityBox(page, "tool-protocol").tap();
  await page.getByRole("button", { name: "Simulate an outage" }).tap();
  await expect(headline(page)).toContainText("Without Tool Protocol");
  await expect(page.locator(".box")).toHaveCount(stops.length + survives.length + unreached.length);
  await expectAllInView(page.locator(".headline, .box"));
});

test("the diagram is a tap away, opens on what the headline names, and a swipe over it scrolls", async ({ page }) => {
  await openSite(page);
  await page.getByRole("button", { name: "Show as a diagram" }).tap();
  await page.locator(".canvas").evaluate((canvas) => canvas.scrollIntoView({ block: "end" }));
  await expect(capabilityBox(page, "vector-store")).toBeInViewport({ ratio: 1 });
  const before = await page.evaluate(() => scrollY);
  const input = await page.context().newCDPSession(page);
  await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 200, y: 750 }] });
  for (const y of [720, 680, 620, 550]) {
    await input.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 200, y }] });
  }
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(before + 100);
});
