import type { EditedFile } from "../api.gen";
import { CopyButton } from "../CodeBlock";
import { Diff } from "../Diff";
import { download } from "../download";
import { withShownNames } from "../words";

function bytesOf({ bytes }: EditedFile) {
  return Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0));
}

/** The file as text, or undefined if it is in another encoding than UTF-8, which the clipboard would not keep. */
function textOf(file: EditedFile) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytesOf(file));
  } catch {
    return undefined;
  }
}

/** The diff of a file, and the whole file to copy or download. Only the diff is drawn, since the file may hold keys. */
export function EditedFileCard({ file, caption }: { file: EditedFile; caption: string }) {
  const text = textOf(file);
  return (
    <figure class="code edited">
      <figcaption>
        <span>{caption}</span>
        {text !== undefined && <CopyButton text={text} label="Copy the file" />}
        <button type="button" class="link" onClick={() => download(new Blob([bytesOf(file)]), file.base)}>
          Download
        </button>
      </figcaption>
      <Diff text={file.diff} />
      {file.base.startsWith(".") && (
        <p class="quiet">
          A browser drops the dot from the name of a download. Name it <code>{file.base}</code> again.
        </p>
      )}
    </figure>
  );
}

/** What the visitor must still do by hand. */
export function ManualSteps({ steps }: { steps: string[] }) {
  return steps.map((step) => (
    <p key={step} class="caveat">
      {withShownNames(step)}
    </p>
  ));
}
