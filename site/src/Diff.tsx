const classByFirstCharacter: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };
const afterEachNewline = /(?<=\n)/;

/** Shows a diff character for character. Each line keeps its "+" or "-", so the diff can be read without colour. */
export function Diff({ text }: { text: string }) {
  return (
    <pre class="diff">
      {text.split(afterEachNewline).map((line, i) => (
        <span key={i} class={classByFirstCharacter[line.charAt(0)]}>
          {line}
        </span>
      ))}
    </pre>
  );
}
