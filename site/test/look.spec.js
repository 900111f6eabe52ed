// Accessibility and layout, in both colour schemes, on a desktop and on a phone.
import { expect } from "@playwright/test";
import { expectAccessibleAndFitting, openSite, paste, test } from "./page.js";

const screens = [
  { colorScheme: "light", width: 1440 },
  { colorScheme: "dark", width: 1440 },
  { colorScheme: "light", width: 390 },
  { colorScheme: "dark", width: 390 },
];

async function emulateScreen(page, { colorScheme, width }) {
  await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
  await page.setViewportSize({ width, height: 900 });
}

for (const screen of screens) {
  const screenName = `${screen.colorScheme} at ${screen.width} px`;

  test(`the report views are accessible and fit the window, ${screenName}`, async ({ page }) => {
    await emulateScreen(page, screen);
    for (const view of ["cost", "audit", "proposals&tour=4", "setup&section=briefing", "setup&section=environment"]) {
      await openSite(page, `#view=${view}`);
      await expectAccessibleAndFitting(page);
    }
    await expect(page.getByRole("link", { name: "Proposals" })).toBeInViewport({ ratio: 0.99 });
  });

  test(`the map, My Setup and the paste dialog are accessible and fit the window, ${screenName}`, async ({ page }) => {
    await emulateScreen(page, screen);
    for (const hash of ["", "#node=mcp:playwright&sim=outage&tour=2", "#node=combo:hosting", "#view=setup"]) {
      await openSite(page, hash);
      await expectAccessibleAndFitting(page);
    }
    await paste(page, "{", "cursor");
    await page.getByText("Or tick servers").click();
    await page.getByLabel("Filter the catalog").fill("post");
    await expect(page.getByRole("alert")).toContainText("Line 1");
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
