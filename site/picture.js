// Retakes the README's picture of the map: "make picture".
import { chromium } from "@playwright/test";
import { launchOptions } from "./test/browser.js";
import { serveSite } from "./test/programs.js";

const viewport = { width: 1440, height: 900 };

const [site, browser] = await Promise.all([serveSite(), chromium.launch(launchOptions)]);
try {
  const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5 });
  await page.goto(site.url);
  const panel = await page.locator(".panel").boundingBox();
  const abovePanel = { x: 0, y: 0, width: viewport.width, height: panel.y };
  await page.screenshot({ path: "../docs/map.png", clip: abovePanel });
} finally {
  await browser.close();
  site.stop();
}
