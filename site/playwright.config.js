import { launchOptions } from "./test/browser.js";

export default {
  testDir: "test",
  globalSetup: "./test/setup.js",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: "line",
  // The tests run the binary in UTC too.
  use: { launchOptions, timezoneId: "UTC", viewport: { width: 1440, height: 900 } },
};
