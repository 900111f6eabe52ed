// Retakes the manual's picture of the chat: "make picture". It runs the real binary in tmux, against a mock model.
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { launchOptions } from "./test/browser.js";
import { scratchHome } from "./test/programs.js";

const root = resolve(import.meta.dirname, "..");
const address = "127.0.0.1:18431";
const home = scratchHome({
  "shop/.git/HEAD": "ref: refs/heads/main\n",
  "shop/AGENTS.md": "Run the tests with sh test.sh.\n",
  "shop/total.sh": "price=$1\nshipping=$2\necho $((price - shipping))\n",
  "shop/test.sh": 'got=$(sh total.sh 20 5)\n[ "$got" = 25 ] || { echo "FAIL: the total is $got, want 25"; exit 1; }\n',
  ".config/ambit/ambit.toml": '[permissions]\nallow = ["sh(sh test.sh)"]\n',
  turns: [
    'shell {"command": "sh test.sh"}',
    'search {"pattern": "shipping"}',
    'read {"path": "total.sh"}',
    'edit {"path": "total.sh", "old_text": "price - shipping", "new_text": "price + shipping"}',
  ].join("\n"),
});

function tmux(...args) {
  const env = { HOME: home.dir, PATH: process.env.PATH, LANG: "C.UTF-8", AMBIT_CEILING: resolve(home.dir, "..") };
  return execFileSync("tmux", ["-u", "-S", join(home.dir, "tmux"), ...args], { env, encoding: "utf8" });
}

async function captureChat() {
  const model = [join(root, ".tools/fake"), "listen", address, "model", "-turns", "../turns", "--"];
  const chat = [join(root, "bin/ambit"), "chat", "--provider", "anthropic", "--base-url", `http://${address}`];
  const window = ["-x", "84", "-y", "34", "-c", join(home.dir, "shop")];
  tmux("new-session", "-d", ...window, ...model, ...chat, "the total is wrong; fix it");
  try {
    while (!tmux("capture-pane", "-p").includes("Allow this?")) await setTimeout(100);
    return tmux("capture-pane", "-p", "-e").trim();
  } finally {
    tmux("kill-server");
  }
}

/** Runs in the page. It appends a span for each run of text between the codes for colour and weight. */
function drawTerminal(text) {
  const styleOfCode = {
    0: { fontWeight: "", opacity: "", color: "" },
    1: { fontWeight: "bold" },
    2: { opacity: "0.65" },
    31: { color: "#ff9288" },
    32: { color: "#5ce3b0" },
    33: { color: "#f0c878" },
    36: { color: "#7cc7e8" },
    39: { color: "" },
  };
  const terminal = document.querySelector("pre");
  const style = {};
  for (const part of text.split("\u001b[")) {
    const [, codes = "", shown] = part.match(/^(?:([\d;]*)m)?(.*)$/s);
    for (const code of codes.split(";")) Object.assign(style, styleOfCode[code]);
    const span = terminal.appendChild(document.createElement("span"));
    span.textContent = shown;
    Object.assign(span.style, style);
  }
}

const [text, browser] = await Promise.all([captureChat(), chromium.launch(launchOptions)]);
try {
  const page = await browser.newPage({ deviceScaleFactor: 1.5 });
  const look = "width: 84ch; padding: 20px; background: #121715; color: #e7ede8; font: 15px/1.17 'DejaVu Sans Mono'";
  await page.setContent(`<body style="background: #121715"><pre style="${look}"></pre>`);
  await page.evaluate(drawTerminal, text);
  await page.locator("pre").screenshot({ path: "../docs/chat.png" });
} finally {
  await browser.close();
}
