/** How long the browser has to start a download before its URL is released. */
const downloadTimeoutMs = 10_000;

/** Saves a file that was made in the tab. It makes no request. */
export function download(file: Blob, name: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), downloadTimeoutMs);
}
