// The words for what happens to a call in an agent.
import type { CallOutcome } from "../api.gen";

export function runsUnasked({ outcome, stopped_by_sandbox }: CallOutcome) {
  return outcome === "allow" && !stopped_by_sandbox;
}

export function describeOutcome({ outcome, stopped_by_sandbox }: CallOutcome) {
  if (outcome === "allow") return stopped_by_sandbox ? "sandboxed" : "runs unasked";
  if (outcome === "ask") return "asks";
  return outcome === "deny" ? "refused" : "unknown";
}

/** Says what the agent's own settings do with a call, and then what Ambit's gate adds. */
export function explainOutcome(predicted: CallOutcome) {
  const { part, decision, outcome, gate, gate_condition } = predicted;
  let reason = part ? `“${part}”: ${predicted.reason}` : predicted.reason;
  if (predicted.from_documentation) reason += " (read from its documentation)";
  if (outcome === decision) return `${reason}.`;
  const own = `${describeOutcome({ ...predicted, outcome: decision })}: ${reason}.`;
  if (gate_condition) return `by Ambit’s gate, if ${gate_condition}. Otherwise ${own}`;
  if (gate === "ask" && outcome === "deny") return `by Ambit’s gate, which cannot ask there. Without it, ${own}`;
  return `by Ambit’s gate. Without it, ${own}`;
}
