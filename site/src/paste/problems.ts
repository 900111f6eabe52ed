// Decides whether the core's answer to a paste is worth showing as a map, and words the reasons if it is not.
import type { Entry, Problem, Setup } from "../api.gen";

/** The file name that the core gives to pasted text. */
export const pastedFile = "(pasted)";

/** As much of a problem as the paste dialog shows. */
export type PasteProblem = Pick<Problem, "file" | "line" | "column" | "message">;

const emptyPaste: PasteProblem = {
  file: pastedFile,
  line: 1,
  message: "this text lists no server or model; check that it is the right file",
};

function isListedInPaste({ id, kind, declared }: Entry) {
  // Naming an agent adds its runtime, provider and default model, whatever was pasted.
  const comesWithAgent = kind === "runtime" || kind === "provider" || id.endsWith("/default");
  return !comesWithAgent && declared.some(({ file }) => file === pastedFile);
}

/** The problems that keep the map from being shown: the paste gave no usable entry, or no input gave any entry. */
export function blockingProblems(setup: Setup, hasPaste: boolean): PasteProblem[] {
  if (!hasPaste) return setup.entries.length === 0 ? setup.problems : [];
  const pastedEntries = setup.entries.filter(isListedInPaste);
  if (pastedEntries.some(({ enabled }) => enabled)) return [];
  const problems = setup.problems.filter(({ file }) => file === pastedFile);
  if (problems.length === 0 && pastedEntries.length === 0) return [emptyPaste];
  return problems;
}

/** Only a syntax error has a column. */
export function hasSyntaxError(setup: Setup, path?: string) {
  return setup.problems.some(({ file, column }) => file === path && column);
}

export function describeProblem({ file, line, column, message }: PasteProblem) {
  let position = file === pastedFile ? `Line ${line}` : `${file}, line ${line}`;
  if (column) position += `, column ${column}`;
  return `${position}: ${message}.`;
}
