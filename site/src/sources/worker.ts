// The worker that runs the Go core. Its first message is the wasm, and each later one is a request as JSON.
// The build puts Go's wasm_exec.js, which defines `Go`, in front of this file.
declare const Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): void };
/** Defined by the wasm once it runs. */
declare function ambit(request: string): string;

let coreStarted: Promise<void> | undefined;

async function startCore(wasm: ArrayBuffer) {
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(wasm, go.importObject);
  go.run(instance);
  // This request makes the core parse its catalog now, so that the first paste does not wait for that.
  ambit('{"ask": "status"}');
}

async function handleMessage({ data, ports }: MessageEvent<ArrayBuffer | string>) {
  if (typeof data !== "string") {
    coreStarted = startCore(data);
    return coreStarted;
  }
  await coreStarted;
  const [replyPort] = ports;
  replyPort?.postMessage(ambit(data));
}

// A rejected promise does not reach the page, but reportError fires the worker's "error" event there.
addEventListener("message", (event) => handleMessage(event).catch((error) => reportError(error)));

export {};
