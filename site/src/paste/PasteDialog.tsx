import { useRef, useState } from "preact/hooks";
import { addUp } from "../amounts";
import type { Config, Page } from "../api.gen";
import { Dialog } from "../Dialog";
import type { Site } from "../sources/site";
import { errorMessage } from "../words";
import { AgentPicker, detectOS } from "./AgentPicker";
import { CatalogPicker } from "./CatalogPicker";
import { FilePicker } from "./FilePicker";
import { readConfigs, useFileDrop, withDistinctPaths } from "./files";
import { blockingProblems, describeProblem, hasSyntaxError, pastedFile } from "./problems";

/** Selects a line of `text`, counted from 1, in the text area that holds it. */
function selectLine(textArea: HTMLTextAreaElement | null, text: string, lineNumber: number) {
  const lines = text.split("\n");
  const linesBefore = lines.slice(0, lineNumber - 1);
  const start = addUp(linesBefore.map((line) => line.length + "\n".length));
  const length = lines[lineNumber - 1]?.length ?? 0;
  textArea?.focus();
  textArea?.setSelectionRange(start, start + length);
}

interface Props {
  site: Site;
  isOpen: boolean;
  open: () => void;
  close: () => void;
  onMapped: (page: Page) => void;
}

/**
 * The dialog in which a visitor maps their own setup, from pasted text, files and the catalog. The component stays
 * mounted while the dialog is closed, so that it keeps what was typed and can take a dropped file.
 */
export function PasteDialog({ site, isOpen, open, close, onMapped }: Props) {
  const textArea = useRef<HTMLTextAreaElement>(null);
  const [runtimeId, setRuntimeId] = useState("");
  const [os, setOS] = useState(detectOS);
  const [text, setText] = useState("");
  const [files, setFiles] = useState<Config[]>([]);
  const [tickedIds, setTickedIds] = useState<string[]>([]);
  const [errors, setErrors] = useState<string[]>([]);
  const [busy, setBusy] = useState(false);
  const hasPaste = text.trim() !== "";

  /** Asks the core for the map of `allFiles`, the pasted text and the ticked servers. */
  async function computePage(allFiles: Config[]) {
    const configs = withDistinctPaths(allFiles);
    if (hasPaste) configs.push({ text });
    const page = await site.computePage({ configs, ticked: tickedIds, for: runtimeId, os });
    // A file with a syntax error is dropped from the list, so that a corrected copy takes its place.
    setFiles(allFiles.filter((_, i) => !hasSyntaxError(page.setup, configs[i]?.path)));
    return page;
  }

  /** Shows the map, or returns the reasons why it is not shown. */
  async function tryToMap(addedFiles: File[]) {
    const added = await readConfigs(addedFiles);
    const allFiles = [...files, ...added.configs];
    setFiles(allFiles);
    const hasInput = hasPaste || files.length > 0 || addedFiles.length > 0 || tickedIds.length > 0;
    if (!hasInput) return ["Paste a config, add a file or tick a server first."];
    try {
      const page = await computePage(allFiles);
      const problems = blockingProblems(page.setup, hasPaste);
      const [firstProblem] = problems;
      if (firstProblem?.file === pastedFile) selectLine(textArea.current, text, firstProblem.line);
      const reasons = [...added.errors, ...problems.map(describeProblem)];
      if (reasons.length === 0) onMapped(page);
      return reasons;
    } catch (thrown) {
      return [...added.errors, errorMessage(thrown)];
    }
  }

  async function submit(addedFiles: File[]) {
    setBusy(true);
    const reasons = await tryToMap(addedFiles);
    setErrors(reasons);
    setBusy(false);
    if (reasons.length > 0) open();
  }

  useFileDrop(submit);

  if (!isOpen) return null;
  return (
    <Dialog title="Map your setup" close={close}>
      <p class="quiet">Your config is read in this tab. Nothing is sent or stored, and its keys never reach the map.</p>
      <AgentPicker
        runtimes={site.start.runtimes}
        runtimeId={runtimeId}
        setRuntimeId={setRuntimeId}
        os={os}
        setOS={setOS}
      />
      <textarea
        ref={textArea}
        aria-label="Config"
        aria-describedby="refusal"
        placeholder="Paste JSON, TOML or YAML"
        spellcheck={false}
        autocomplete="off"
        autocapitalize="off"
        wrap="off"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div id="refusal" role="alert">
        {errors.map((error) => (
          <p key={error} class="trouble">
            {error}
          </p>
        ))}
      </div>
      <FilePicker files={files} onAdd={submit} onRemove={(index) => setFiles(files.toSpliced(index, 1))} />
      <CatalogPicker servers={site.start.catalog} tickedIds={tickedIds} setTickedIds={setTickedIds} />
      <button type="button" class="primary wide" aria-busy={busy} onClick={() => submit([])}>
        {busy ? "Reading…" : "Map it"}
      </button>
    </Dialog>
  );
}
