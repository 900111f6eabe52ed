// Usage: node pack.mjs FOLDER
// Packs the binaries that GoReleaser left in FOLDER, and their launcher, into FOLDER/npm.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const release = resolve(process.argv[2]);
const output = join(release, "npm");
const read = (name) => JSON.parse(readFileSync(join(release, name), "utf8"));
const { version } = read("metadata.json");
const nodeNames = { windows: "win32", amd64: "x64" };

function pack(manifest, files) {
  const folder = join(output, manifest.name);
  mkdirSync(folder, { recursive: true });
  for (const [to, from] of Object.entries({ LICENSE: "LICENSE", ...files })) {
    cpSync(from, join(folder, to));
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, version, license: "MIT" }, null, 2));
  execFileSync("npm", ["pack", "--offline", "--no-update-notifier", "--loglevel=warn", "--pack-destination", output], {
    cwd: folder,
    stdio: "inherit",
  });
  rmSync(folder, { recursive: true });
}

const platforms = new Map();
for (const binary of read("artifacts.json").filter((artifact) => artifact.type === "Binary")) {
  const [os, cpu] = [binary.goos, binary.goarch].map((name) => nodeNames[name] ?? name);
  const name = `ambit-cli-${os}-${cpu}`;
  const platform = platforms.get(name) ?? { os, cpu, files: {} };
  platform.files[`bin/${binary.name}`] = binary.path;
  platforms.set(name, platform);
}

const optionalDependencies = {};
for (const [name, { os, cpu, files }] of platforms) {
  const description = `The ambit and ambit-hook binaries for ${os} on ${cpu}; install ambit-cli instead`;
  pack({ name, description, os: [os], cpu: [cpu], preferUnplugged: true }, files);
  optionalDependencies[name] = version;
}

pack(
  {
    name: "ambit-cli",
    description: "Map of what your AI coding agents can do",
    bin: { ambit: "ambit.cjs" },
    engines: { node: ">=18" },
    optionalDependencies,
  },
  { "ambit.cjs": "packaging/npm/ambit.cjs", "README.md": "README.md" },
);
