import { useLayoutEffect, useRef } from "preact/hooks";
import { addUp } from "../amounts";
import type { Input } from "./inputs";
import { asInTextArea, withEdit } from "./lineEnds";

function boxId(input: Input) {
  return `paste-${input.id}`;
}

/** Selects a line of a paste, counted from 1, and brings it into view. */
export function selectLine(input: Input, lineNumber: number) {
  const box = document.getElementById(boxId(input));
  if (!(box instanceof HTMLTextAreaElement)) return;
  const lines = box.value.split("\n");
  const start = addUp(lines.slice(0, lineNumber - 1).map((line) => line.length + "\n".length));
  box.focus();
  box.setSelectionRange(start, start + (lines[lineNumber - 1]?.length ?? 0));
  box.scrollTop = (lineNumber - 1) * Number.parseFloat(getComputedStyle(box).lineHeight) - box.clientHeight / 2;
  box.scrollIntoView({ block: "center" });
}

interface Props {
  input: Input;
  label: string;
  placeholder: string;
  takesFocus: boolean;
  onEdit: (text: string) => void;
  /** Called when all of the text is deleted, or pasted over. */
  onReplace: (text: string) => void;
}

/** A text area with line numbers. */
export function PasteBox({ input, label, placeholder, takesFocus, onEdit, onReplace }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const gutter = useRef<HTMLDivElement>(null);
  const lastPasted = useRef("");
  const text = asInTextArea(input.config.text ?? "");
  const lineCount = text === "" ? 0 : text.split("\n").length;
  useLayoutEffect(() => {
    if (takesFocus) box.current?.focus();
  }, []);

  const onInput = (value: string) => {
    const pasted = lastPasted.current;
    lastPasted.current = "";
    if (value === asInTextArea(pasted)) {
      onReplace(pasted);
    } else {
      onEdit(withEdit(input.config.text ?? "", value));
    }
  };
  return (
    <div class="paste-box">
      <div ref={gutter} class="gutter" aria-hidden="true">
        {Array.from({ length: lineCount }, (_, i) => i + 1).join("\n")}
      </div>
      <textarea
        ref={box}
        id={boxId(input)}
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        autocomplete="off"
        autocapitalize="off"
        wrap={text === "" ? "soft" : "off"}
        value={text}
        onPaste={(event) => {
          lastPasted.current = event.clipboardData?.getData("text/plain") ?? "";
        }}
        onInput={(event) => onInput(event.currentTarget.value)}
        onScroll={(event) => gutter.current?.scrollTo(0, event.currentTarget.scrollTop)}
      />
    </div>
  );
}
