// Small components that several views share.
import type { ComponentChildren } from "preact";
import { CodeBlock } from "./CodeBlock";

interface ViewHeaderProps {
  /** The text of the badge that marks sample data, or false for the user's own data. */
  sampleLabel: string | false;
  title: string;
}

export function ViewHeader({ sampleLabel, title }: ViewHeaderProps) {
  return (
    <div>
      {sampleLabel && (
        <p class="tally">
          <span class="badge">{sampleLabel}</span>
          Nothing here comes from your machine.
        </p>
      )}
      <h1>{title}</h1>
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="part" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** Says that nothing has been recorded, and gives the command that starts recording. */
export function EmptyState({ message, command }: { message?: string; command?: string }) {
  return (
    <div class="absent">
      {message && <p>{message}</p>}
      {command && <CodeBlock caption="Next, in a terminal" text={command} />}
    </div>
  );
}

export function ErrorAlert({ message }: { message?: string }) {
  if (!message) return null;
  return (
    <p class="trouble" role="alert">
      {message}
    </p>
  );
}

/** A definition list. It leaves out each term whose text is empty, and is not drawn if they all are. */
export function TermList({ terms }: { terms: Record<string, string> }) {
  const shown = Object.entries(terms).filter(([, text]) => text);
  if (shown.length === 0) return null;
  return (
    <dl class="terms">
      {shown.map(([term, text]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A table with a column for each agent. Where it is wider than the window, it scrolls under its first column. */
export function WideTable({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus
    <section class="wide-table" aria-label={label} tabIndex={0}>
      <table class="figures">{children}</table>
    </section>
  );
}
