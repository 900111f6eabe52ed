// The static site in Firefox. Playwright drives only its own build of that, so Puppeteer drives the system's one,
// over WebDriver BiDi.
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findFirefox } from "./browser.js";
import { configs, idsOf } from "./page.js";
import { scratchHome } from "./programs.js";

test("Firefox maps a paste and simulates an outage as the binary does, with no request", async () => {
  const home = scratchHome({ "pasted.json": configs["mcp.json"] });
  const ambit = (...args) => home.json([...args, "--config", "pasted.json"]);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findFirefox(),
    env: { HOME: home.dir, PATH: process.env.PATH },
    defaultViewport: { width: 1440, height: 900 },
  });
  try {
    const page = await browser.newPage();
    const errors = [];
    const requests = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("request", (request) => requests.push(request.url()));
    const boxIds = (state) => page.$$eval(`.box.${state}`, (boxes) => boxes.map((box) => box.dataset.id));
    const textOf = (selector) => page.$eval(selector, (element) => element.textContent);
    await page.goto(process.env.SITE, { waitUntil: "networkidle0" });
    await page.waitForSelector(".box");
    expect(requests).toContain(`${process.env.SITE}ambit.wasm`);
    const requestsOnLoad = requests.length;

    await page.locator("textarea").fill(configs["mcp.json"]);
    const reached = ambit("graph").nodes.filter(({ kind, state }) => kind === "combo" && state === "reached");
    await expect.poll(() => boxIds("reached")).toEqual(idsOf(reached));
    expect(await textOf(".quoted .message")).toBe(`${ambit("doctor").problems[0].message}.`);

    await page.locator('.box[data-id="combo:browser-automation"]').click();
    await page.locator(".chip::-p-text(hush-hush)").click();
    await page.locator("button::-p-text(Simulate an outage)").click();
    await expect.poll(() => textOf(".headline")).toContain("Without hush-hush");
    expect(await boxIds("stops")).toEqual(idsOf(ambit("impact", "mcp:hush-hush").stops));
    expect(requests.slice(requestsOnLoad)).toEqual([]);
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
