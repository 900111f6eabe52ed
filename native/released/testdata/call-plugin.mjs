// Usage: node call-plugin.mjs PLUGIN PAGE. It calls the plugin's hooks as OpenCode does, and prints what came of it.
import { readFileSync } from "node:fs";

const [file, page] = process.argv.slice(2);
const { Ambit } = await import(`data:text/javascript,${encodeURIComponent(readFileSync(file, "utf8"))}`);
const hooks = await Ambit({ directory: process.cwd() });
const call = (tool) => ({ tool, sessionID: "one", callID: tool });

async function isRefused(command) {
  try {
    await hooks["tool.execute.before"](call("bash"), { args: { command } });
    return false;
  } catch {
    return true;
  }
}

const system = [];
await hooks["experimental.chat.system.transform"]({}, { system });
await hooks["tool.execute.after"]({ ...call("webfetch"), args: {} }, { output: page });
await hooks.event({ event: { type: "permission.asked", properties: { sessionID: "one", id: "q", permission: "bash" } } });
await hooks.event({ event: { type: "permission.replied", properties: { sessionID: "one", requestID: "q" } } });
console.log(
  JSON.stringify({
    briefed: system.length > 0,
    denied: await isRefused("git push"),
    harmless: await isRefused("ls"),
    tainted: await isRefused(page),
  }),
);
