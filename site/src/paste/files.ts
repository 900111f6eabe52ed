import { useLayoutEffect } from "preact/hooks";
import { errorMessage } from "../words";

/** A file that the visitor has dropped or chosen. A browser gives only its name, and not its folder. */
export interface ReadFile {
  name: string;
  /** In base64. */
  bytes: string;
}

const maxFileMiB = 64;
const bytesPerMiB = 1024 * 1024;

/** Reads a file as base64 and not as text, so that the core detects its encoding just as the binary does. */
function readFile(file: File) {
  return new Promise<ReadFile>((resolve, reject) => {
    if (file.size > maxFileMiB * bytesPerMiB) {
      reject(new Error(`${file.name} is larger than ${maxFileMiB} MiB, so it was not read.`));
      return;
    }
    const reader = new FileReader();
    reader.onload = () => {
      const [, bytes = ""] = String(reader.result).split(";base64,");
      resolve({ name: file.name, bytes });
    };
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Drop a file, not a folder.`));
    reader.readAsDataURL(file);
  });
}

/** Returns the files that could be read, and a message for each of the others. */
export async function readFiles(files: File[]) {
  const read: ReadFile[] = [];
  const errors: string[] = [];
  const results = await Promise.allSettled(files.map(readFile));
  for (const result of results) {
    if (result.status === "fulfilled") {
      read.push(result.value);
    } else {
      errors.push(errorMessage(result.reason));
    }
  }
  return { read, errors };
}

/** Calls `onDrop` with the files that are dropped anywhere on the page. */
export function useFileDrop(onDrop: (files: File[]) => void) {
  useLayoutEffect(() => {
    const onDragEvent = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // The browser allows a drop only if "dragover" is cancelled, and opens the file unless "drop" is.
      event.preventDefault();
      if (event.type === "drop") onDrop([...event.dataTransfer.files]);
    };
    addEventListener("dragover", onDragEvent);
    addEventListener("drop", onDragEvent);
    return () => {
      removeEventListener("dragover", onDragEvent);
      removeEventListener("drop", onDragEvent);
    };
  });
}
