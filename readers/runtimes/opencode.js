// Written by "ambit connect", and removed by "ambit disconnect".
import { spawn } from "node:child_process";

const program = PROGRAM;
const hookProgram = HOOK_PROGRAM;
const wanted = WANTED;

// Resolves to the JSON that the command prints, or to {} if it prints none or cannot be run.
function run(file, command, payload) {
  return new Promise((resolve) => {
    const options = { stdio: ["pipe", "pipe", "ignore"], timeout: 10_000 };
    const child = spawn(file, [...command, "--runtime", "opencode"], options);
    let printed = "";
    child.stdout.on("data", (data) => {
      printed += data;
    });
    child.on("error", () => resolve({}));
    child.on("close", () => resolve(printed.startsWith("{") ? JSON.parse(printed) : {}));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(payload));
  });
}

export const Ambit = async ({ directory: cwd }) => {
  let briefing;
  return {
    "tool.execute.before": async (input, output) => {
      if (!wanted.includes("gate")) return;
      const { decision, reason } = await run(hookProgram, ["gate"], { hook: "before", cwd, input, output });
      if (decision === "deny") throw new Error(reason);
    },
    "tool.execute.after": (input, output) => {
      const command = wanted.includes("ledger") ? ["hook"] : ["hook", "--no-ledger"];
      return run(hookProgram, command, { hook: "after", cwd, input, output });
    },
    event: async ({ event }) => {
      if (wanted.includes("ledger") && /^(permission\.(asked|replied)|session\.idle)$/.test(event.type)) {
        await run(hookProgram, ["hook"], { hook: "event", cwd, event });
      }
    },
    "experimental.chat.system.transform": async (_, { system }) => {
      if (!wanted.includes("ledger")) return;
      const start = { hook: "event", cwd, event: { type: "session.created" } };
      briefing ??= (await run(program, ["briefing", "--hook"], start)).additionalContext;
      if (briefing) system.push(briefing);
    },
  };
};
