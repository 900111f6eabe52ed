// Accessibility and layout, in both colour schemes, on a desktop and on a phone.
import { expect } from "@playwright/test";
import {
  claudeSettings,
  configs,
  dropFiles,
  expectAccessibleAndFitting,
  faultyConfig,
  openSite,
  paste,
  test,
} from "./page.js";

const screens = [
  { colorScheme: "light", width: 1440 },
  { colorScheme: "dark", width: 1440 },
  { colorScheme: "light", width: 390 },
  { colorScheme: "dark", width: 390 },
];

const views = [
  "cost",
  "audit",
  "proposals&tour=6",
  "setup&section=agents",
  "setup&section=briefing",
  "setup&section=environment",
];

async function emulateScreen(page, { colorScheme, width }) {
  await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
  await page.setViewportSize({ width, height: 900 });
}

for (const screen of screens) {
  const screenName = `${screen.colorScheme} at ${screen.width} px`;

  test(`the views are accessible and fit the window, ${screenName}`, async ({ page }) => {
    await emulateScreen(page, screen);
    for (const view of views) {
      await openSite(page, `#view=${view}`);
      await expectAccessibleAndFitting(page);
    }
    await expect(page.getByRole("link", { name: "Proposals" })).toBeInViewport({ ratio: 0.99 });
  });

  test(`the map and My Setup are accessible and fit the window, ${screenName}`, async ({ page }) => {
    await emulateScreen(page, screen);
    for (const hash of [
      "",
      "#lens=authority",
      "#node=mcp:playwright&sim=outage&tour=3",
      "#node=combo:hosting",
      "#view=setup",
    ]) {
      await openSite(page, hash);
      await expectAccessibleAndFitting(page);
    }
  });

  test(`the report and Permissions are accessible and fit the window, ${screenName}`, async ({ page }) => {
    await emulateScreen(page, screen);
    await openSite(page);
    await paste(page, "{", "cursor");
    await page.getByText("Tick servers").click();
    await page.getByLabel("Filter the catalog").fill("post");
    await expect(page.getByRole("list", { name: "Problems" })).toContainText("line 1");
    await expectAccessibleAndFitting(page);

    await dropFiles(page, { ...configs, ".mcp.json": faultyConfig, "settings.json": claudeSettings });
    await page.getByLabel("Convert for").selectOption("Zed");
    await expect(page.locator(".edited")).toHaveCount(3);
    await expectAccessibleAndFitting(page);

    await page.getByRole("link", { name: "Permissions" }).click();
    await page.getByLabel("Command").fill("git push --force");
    await page.getByRole("button", { name: "read .env" }).click();
    await expect(page.locator(".verdicts")).toHaveCount(2);
    await expectAccessibleAndFitting(page);
  });
}

/** Runs in the page. Returns the ids of the boxes that are shrunk, off the screen, or too small for their text. */
function badlyDrawnIds(boxes) {
  const isBadlyDrawn = (box) => {
    const face = box.querySelector(".face").getBoundingClientRect();
    const texts = [...box.querySelectorAll(".name, .note")];
    const isCut = texts.some((text) => text.textContent.includes("…"));
    const overflows = texts.some((text) => text.getBoundingClientRect().right > face.right);
    const isShrunk = face.width < 118;
    const isOffScreen = face.right > innerWidth || face.bottom > innerHeight;
    return isCut || overflows || isShrunk || isOffScreen;
  };
  return boxes.filter(isBadlyDrawn).map((box) => box.dataset.id);
}

test("at 1440 px the whole tree is in view at full size, and no label is cut or leaves its box", async ({ page }) => {
  await openSite(page);
  expect(await page.locator(".box").evaluateAll(badlyDrawnIds)).toEqual([]);
});
