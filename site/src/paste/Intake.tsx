import { describeReport } from "../report/summary";
import type { Site } from "../sources/site";
import { ErrorAlert } from "../ViewParts";
import { AgentPicker, ConfigPlaces } from "./AgentPicker";
import { CatalogPicker } from "./CatalogPicker";
import { InputList } from "./InputList";
import { isBlank, isPaste } from "./inputs";
import { PasteBox } from "./PasteBox";
import type { Inputs, Mapped } from "./useInputs";

/** Moves the keyboard's focus to the first paste box, once the view that has it is drawn. */
export function focusPasteBox() {
  requestAnimationFrame(() => {
    scrollTo(0, 0);
    document.querySelector("textarea")?.focus();
  });
}

interface Props {
  site: Site;
  inputs: Inputs;
  mapped?: Mapped;
  isBusy: boolean;
}

/** The top of the first view: what Ambit is, the paste box, and the list of what has been given. */
export function Intake({ site, inputs, mapped, isBusy }: Props) {
  const { runtimes, catalog } = site.start;
  const pastes = inputs.list.filter(isPaste);
  return (
    <section class="intake" aria-label="Your setup">
      <div class="intro">
        <h1 aria-live="polite">
          {mapped
            ? describeReport(mapped.report)
            : "See what your AI coding agents can do, what is broken, and what runs without asking you."}
        </h1>
        <p>
          <b>Nothing is uploaded.</b> Ambit reads your config in this tab, and stores none of it.
        </p>
        <p class="quiet progress" role="status">
          {isBusy && "Reading…"}
        </p>
      </div>
      <div class="pasting">
        {pastes.map((input, i) => (
          <PasteBox
            key={input.id}
            input={input}
            label={i === 0 ? "Config" : `Pasted text ${i + 1}`}
            placeholder={
              i === 0
                ? "Paste a config here: .mcp.json, settings.json, config.toml…"
                : "Paste another config, or your package.json"
            }
            takesFocus={i > 0 && isBlank(input)}
            onEdit={(text) => inputs.change(input.id, { text })}
            onReplace={(text) => inputs.replaceText(input, text)}
          />
        ))}
        <div class="choices">
          <FileButton onAdd={inputs.addFiles} />
          <AgentPicker runtimes={runtimes} inputs={inputs} />
          <CatalogPicker servers={catalog} tickedIds={inputs.tickedIds} setTickedIds={inputs.setTickedIds} />
        </div>
        <ConfigPlaces runtimes={runtimes} inputs={inputs} />
      </div>
      <div class="listing">
        {inputs.given && <InputList runtimes={runtimes} inputs={inputs} mapped={mapped} />}
        <Notices inputs={inputs} />
        {inputs.given && (
          <p class="more">
            {!pastes.some(isBlank) && (
              <button type="button" class="link" onClick={inputs.addPaste}>
                Paste another
              </button>
            )}
            <button type="button" class="link" onClick={inputs.clear}>
              Back to the sample
            </button>
          </p>
        )}
      </div>
    </section>
  );
}

function FileButton({ onAdd }: { onAdd: (files: File[]) => void }) {
  const addChosenFiles = (input: HTMLInputElement) => {
    onAdd([...(input.files ?? [])]);
    // An input that still held a file would fire no event if the same file were chosen again.
    input.value = "";
  };
  return (
    <label class="button">
      Add or drop files
      <input type="file" class="unseen" multiple onChange={(event) => addChosenFiles(event.currentTarget)} />
    </label>
  );
}

function Notices({ inputs }: { inputs: Inputs }) {
  const { errors, replaced } = inputs.notices;
  return (
    <>
      {errors.map((error) => (
        <ErrorAlert key={error} message={error} />
      ))}
      {replaced.map((copy) => (
        <p key={copy.id} class="caveat" role="status">
          The new {copy.name} has replaced the one that you gave before.{" "}
          <button type="button" class="link" onClick={() => inputs.keepBoth(copy)}>
            Keep both
          </button>
        </p>
      ))}
    </>
  );
}
