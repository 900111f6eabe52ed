import { useLayoutEffect } from "preact/hooks";
import type { Config } from "../api.gen";
import { errorMessage } from "../words";

const maxFileMiB = 64;
const bytesPerMiB = 1024 * 1024;

/** Reads a file as base64 and not as text, so that the core detects its encoding just as the binary does. */
function readConfig(file: File) {
  return new Promise<Config>((resolve, reject) => {
    if (file.size > maxFileMiB * bytesPerMiB) {
      reject(new Error(`${file.name} is larger than ${maxFileMiB} MiB, so it was not read.`));
      return;
    }
    const reader = new FileReader();
    reader.onload = () => {
      const [, bytes = ""] = String(reader.result).split(";base64,");
      resolve({ path: file.name, bytes });
    };
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Drop a file, not a folder.`));
    reader.readAsDataURL(file);
  });
}

/** Returns the files that could be read, and a message for each of the others. */
export async function readConfigs(files: File[]) {
  const configs: Config[] = [];
  const errors: string[] = [];
  const results = await Promise.allSettled(files.map(readConfig));
  for (const result of results) {
    if (result.status === "fulfilled") {
      configs.push(result.value);
    } else {
      errors.push(errorMessage(result.reason));
    }
  }
  return { configs, errors };
}

/** Numbers repeated paths, as in "(2)/mcp.json". A browser gives only a file's name, and many configs share one. */
export function withDistinctPaths(configs: Config[]) {
  return configs.map((config, i) => {
    const repeats = configs.slice(0, i).filter(({ path }) => path === config.path).length;
    return repeats > 0 ? { ...config, path: `(${repeats + 1})/${config.path}` } : config;
  });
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
