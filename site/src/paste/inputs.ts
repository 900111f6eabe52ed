// The list of what the visitor has pasted and dropped, and how a new file goes into it.
import type { Config, GivenFile } from "../api.gen";
import type { ReadFile } from "./files";

/** A pasted text, or a file. */
export interface Input {
  id: number;
  /** What the core gets. A paste has `text`, and a file has `path` and `bytes`. `runtime` is the visitor's choice. */
  config: Config;
  /** A file's own name. Its path has a number in front if another file has that name too. */
  name?: string;
}

let lastId = 0;

export function newPaste(): Input {
  lastId++;
  return { id: lastId, config: { text: "" } };
}

export function isPaste({ name }: Input) {
  return name === undefined;
}

export function isBlank({ config }: Input) {
  return config.text?.trim() === "";
}

/** Returns the list with a file at its end. A repeated name is numbered, as in "(2)/mcp.json". */
export function withFile(inputs: Input[], { name, bytes }: ReadFile): Input[] {
  const taken = new Set(inputs.map(({ config }) => config.path));
  let path = name;
  for (let number = 2; taken.has(path); number++) path = `(${number})/${name}`;
  lastId++;
  return [...inputs, { id: lastId, name, config: { path, bytes } }];
}

/** Returns the list with some fields of one input's config changed. */
export function withChange(inputs: Input[], id: number, change: Config) {
  return inputs.map((input) => (input.id === id ? { ...input, config: { ...input.config, ...change } } : input));
}

function countSharedLines(one: string, other: string) {
  const lines = new Set(atob(one).split("\n"));
  return atob(other)
    .split("\n")
    .filter((line) => lines.has(line)).length;
}

/**
 * Returns the earlier copy of a file that has been dropped again, if `earlier` has one. Many agents call their file
 * mcp.json, so one of the same name is another file if the core takes it for another agent's.
 */
export async function findEarlierCopy(
  earlier: Input[],
  file: ReadFile,
  identify: (config: Config) => Promise<GivenFile | undefined>,
) {
  const namesakes = earlier.filter(({ name }) => name === file.name);
  if (namesakes.length === 0) return undefined;
  const sharedLines = ({ config }: Input) => countSharedLines(config.bytes ?? "", file.bytes);
  const added = await identify({ path: file.name, bytes: file.bytes });
  for (const namesake of namesakes.toSorted((a, b) => sharedLines(b) - sharedLines(a))) {
    const old = await identify({ path: file.name, bytes: namesake.config.bytes });
    const isUnread = added?.use === "unread" || old?.use === "unread";
    const isSameAgent = added?.runtime === old?.runtime;
    const isChosenAgent = added?.runtime !== undefined && added.runtime === namesake.config.runtime;
    if (isUnread || isSameAgent || isChosenAgent) return namesake;
  }
  return undefined;
}
