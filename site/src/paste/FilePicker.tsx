import type { Config } from "../api.gen";

interface Props {
  files: Config[];
  onAdd: (files: File[]) => void;
  onRemove: (index: number) => void;
}

/** A button that adds files, and a chip that removes each one. */
export function FilePicker({ files, onAdd, onRemove }: Props) {
  const addChosenFiles = (input: HTMLInputElement) => {
    onAdd([...(input.files ?? [])]);
    // An input that still held a file would fire no event if the same file were chosen again.
    input.value = "";
  };
  return (
    <div class="chips">
      <label class="button">
        Add files
        <input type="file" class="unseen" multiple onChange={(event) => addChosenFiles(event.currentTarget)} />
      </label>
      {files.map((file, i) => (
        <button key={i} type="button" class="chip" aria-label={`Remove ${file.path}`} onClick={() => onRemove(i)}>
          {file.path} ×
        </button>
      ))}
      {files.length === 0 && <small>or drop them anywhere on the page</small>}
    </div>
  );
}
