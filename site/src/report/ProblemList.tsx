import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { QuotedProblem } from "../api.gen";
import { isPaste } from "../paste/inputs";
import { selectLine } from "../paste/PasteBox";
import type { Mapped } from "../paste/useInputs";
import { countOf, shownName, withShownNames } from "../words";

/** With more than this many, the rest of the report would be far down. */
const shownAtFirst = 6;

/** The problems of the given files, the worst first, each with the lines that it is about. */
export function ProblemList({ mapped }: { mapped: Mapped }) {
  const [showsAll, setShowsAll] = useState(false);
  const all = mapped.report.problems;
  const problems = all.filter(({ severity }) => severity !== "note");
  const notes = all.filter(({ severity }) => severity === "note");
  const item = (problem: QuotedProblem) => <ProblemItem key={problem.id} mapped={mapped} problem={problem} />;
  return (
    <>
      {problems.length === 0 && (
        <p>
          Ambit found no problem in these files. A page cannot tell whether a server starts; the “ambit verify” command
          can.
        </p>
      )}
      {problems.length > 0 && (
        <ul class="quoted" aria-label="Problems">
          {(showsAll ? problems : problems.slice(0, shownAtFirst)).map(item)}
        </ul>
      )}
      {problems.length > shownAtFirst && (
        <button type="button" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? `Show only the first ${shownAtFirst}` : `Show all ${problems.length}`}
        </button>
      )}
      {notes.length > 0 && <Notes title={countOf(notes.length, "note")} renderItems={() => notes.map(item)} />}
    </>
  );
}

/** The notes are drawn only once they are opened, since a large config can have one for each server. */
function Notes({ title, renderItems }: { title: string; renderItems: () => ComponentChildren }) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && (
        <ul class="quoted" aria-label="Notes">
          {renderItems()}
        </ul>
      )}
    </details>
  );
}

function ProblemItem({ mapped, problem }: { mapped: Mapped; problem: QuotedProblem }) {
  const { file, line, column, lines } = problem;
  const input = mapped.given.inputs[mapped.report.files.findIndex(({ name }) => name === file)];
  const position = `${shownName(file)}, line ${line}${column ? `, column ${column}` : ""}`;
  return (
    <li class={problem.severity}>
      <div>
        <h3>{problem.title}</h3>
        <p class="message">{withShownNames(problem.message)}.</p>
        <p class="quiet">
          {problem.cost} ({problem.code})
        </p>
      </div>
      <figure class="code">
        <figcaption>
          <span>{position}</span>
          {input && isPaste(input) && (
            <button type="button" class="link" onClick={() => selectLine(input, line)}>
              Edit line {line}
            </button>
          )}
        </figcaption>
        {lines.length > 0 && (
          <pre class="numbered">
            {lines.map(({ number, text }) => (
              <span key={number} class={number === line ? "marked" : undefined}>
                <i>{number}</i>
                <span>{text}</span>
              </span>
            ))}
          </pre>
        )}
      </figure>
    </li>
  );
}
