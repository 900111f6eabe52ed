// Finds a Chromium, or installs one, and finds Firefox.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

function placesOnPath(names) {
  return names.flatMap((name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)));
}

export function findFirefox() {
  return [process.env.FIREFOX, ...placesOnPath(["firefox-esr", "firefox"])].find((path) => path && existsSync(path));
}

export function find() {
  const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
  return [
    process.env.CHROMIUM,
    ...placesOnPath(names),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

export function install() {
  const fromSystem = ["../scripts/need.sh", ["chromium", "chromium", "fonts-inter"]];
  const fromPlaywright = ["npx", ["playwright", "install", "chromium"]];
  // Playwright's own build needs no root, so anyone else tries that first.
  for (const [program, args] of process.getuid?.() === 0
    ? [fromSystem, fromPlaywright]
    : [fromPlaywright, fromSystem]) {
    if (!find()) spawnSync(program, args, { stdio: "inherit" });
  }
  if (!find()) throw new Error("Chromium is needed; install it, or name it in CHROMIUM");
}

export const launchOptions = {
  executablePath: find(),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
};
