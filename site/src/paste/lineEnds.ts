// A text area turns every line end into "\n". These keep a paste's own ones, so that its fixed copy has them too.

export function asInTextArea(text: string) {
  return text.replace(/\r\n?/g, "\n");
}

/** Returns `original` with the edit that has made `edited` of it in a text area. New lines end as its first does. */
export function withEdit(original: string, edited: string) {
  if (!original.includes("\r")) return edited;
  const lineEnd = original.match(/\r\n?|\n/)?.[0] ?? "\n";
  // Each line end is one item, as it is one character in the text area.
  const before = original.match(/\r\n|[\s\S]/g) ?? [];
  const shown = asInTextArea(original);
  const shorter = Math.min(shown.length, edited.length);
  let head = 0;
  while (head < shorter && shown[head] === edited[head]) head++;
  let tail = 0;
  while (head + tail < shorter && shown.at(-1 - tail) === edited.at(-1 - tail)) tail++;
  const inserted = edited.slice(head, edited.length - tail).replaceAll("\n", lineEnd);
  return before.slice(0, head).join("") + inserted + before.slice(before.length - tail).join("");
}
