import { useState } from "preact/hooks";

/** Text with a caption and a button that copies it. */
export function CodeBlock({ text, caption }: { text: string; caption: string }) {
  // The outcome is kept with the text that was copied, so that the button resets when the text changes.
  const [lastCopy, setLastCopy] = useState<{ text: string; outcome: string }>();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setLastCopy({ text, outcome: "Copied" });
    } catch {
      setLastCopy({ text, outcome: "Select the text to copy it" });
    }
  };
  return (
    <figure class="code">
      <figcaption>
        <span>{caption}</span>
        <button type="button" class="link" aria-live="polite" onClick={copy}>
          {lastCopy?.text === text ? lastCopy.outcome : "Copy"}
        </button>
      </figcaption>
      <pre>{text}</pre>
    </figure>
  );
}
