import { useState } from "preact/hooks";

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  // The outcome is kept with the text that was copied, so that the button resets when the text changes.
  const [lastCopy, setLastCopy] = useState<{ text: string; outcome: string }>();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setLastCopy({ text, outcome: "Copied" });
    } catch {
      setLastCopy({ text, outcome: "The browser would not copy it" });
    }
  };
  return (
    <button type="button" class="link" aria-live="polite" onClick={copy}>
      {lastCopy?.text === text ? lastCopy.outcome : label}
    </button>
  );
}

/** Text with a caption and a button that copies it. */
export function CodeBlock({ text, caption }: { text: string; caption: string }) {
  return (
    <figure class="code">
      <figcaption>
        <span>{caption}</span>
        <CopyButton text={text} />
      </figcaption>
      <pre>{text}</pre>
    </figure>
  );
}
