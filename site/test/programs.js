// Runs the real binary, always under a scratch home, and the site's server.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

const root = resolve(import.meta.dirname, "../..");

/** The program that plays a server or a model. */
export const fakeProgram = join(root, ".tools/fake");

async function listening(command, args, options) {
  const child = spawn(command, args, { ...options, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  let printed = "";
  const url = await new Promise((found, failed) => {
    child.on("exit", () => failed(new Error(`${command} ended: ${printed}`)));
    child.stdout.on("data", (data) => {
      printed += data;
      const link = printed.match(/http:\S+(?=\s)/);
      if (link) found(link[0]);
    });
  });
  return { url, stop: () => child.exitCode === null && process.kill(-child.pid) };
}

export const serveSite = () => listening("go", ["run", "./scripts/site", "-serve", "0"], { cwd: root });

export function scratchHome(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), "ambit-home-"));
  const binary = join(root, "bin/ambit");
  const options = { cwd: dir, env: { HOME: dir, AMBIT_CEILING: dirname(dir), TZ: "UTC" } };
  const write = (name, text) => {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  return {
    dir,
    write,
    read: (name) => readFileSync(join(dir, name)),
    ambit: (args, input) => execFileSync(binary, args, { ...options, input, encoding: "utf8" }),
    /** Returns the JSON that a command prints, whatever its exit code. `variables` are added to its environment. */
    json(args, variables = {}) {
      const env = { ...options.env, ...variables };
      const { stdout, stderr } = spawnSync(binary, ["--json", ...args], { ...options, env, encoding: "utf8" });
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
    web: (...args) => listening(binary, ["web", "--no-open", ...args], options),
    /** Starts "ambit run --live" in a folder of the home, against a mock model whose replies are in a file. */
    runLive(folder, turnsFile, task) {
      const address = `127.0.0.1:${20000 + (process.pid % 10000)}`;
      const model = `--provider custom --model small --base-url http://${address}`;
      const run = `run ${model} --sandbox off --yes --live --no-open`;
      const script = `"$0" listen ${address} model -turns "$1" -- "$2" ${run} "$3" 2>&1`;
      const args = ["-c", script, fakeProgram, turnsFile, binary, task];
      return listening("/bin/sh", args, { ...options, cwd: join(dir, folder) });
    },
  };
}
