import type { EditedFiles, Failure, Page, PermissionTest, Report, Request, Start } from "../api.gen";

/** What a question is about: the sample, or the visitor's configs. */
export type Subject = Omit<Request, "ask">;

/** The core's answer to each question that the page asks. */
interface Answers {
  page: Page;
  report: Report;
  fix: EditedFiles;
  convert: EditedFiles;
  permissions_test: PermissionTest;
}

/** The static site's source of data: a prebuilt sample, and the Go core as wasm in a worker. */
export interface Site {
  start: Start;
  ask<Topic extends keyof Answers>(topic: Topic, subject: Subject): Promise<Answers[Topic]>;
}

async function fetchFile(name: string) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be loaded.`);
  return response;
}

async function sendWasm(worker: Worker) {
  const response = await fetchFile("ambit.wasm");
  const wasm = await response.arrayBuffer();
  worker.postMessage(wasm, [wasm]);
}

/** Starts all three of the site's requests at once, so that no request is made after a config is pasted. */
export async function openSite(): Promise<Site> {
  const startRequest = fetchFile("start.json");
  const worker = new Worker("worker.js");
  const wasmSent = sendWasm(worker);
  const workerFailed = new Promise<never>((_, reject) => worker.addEventListener("error", reject));
  // The sample works without the worker, so its failure is reported only when it is asked something.
  Promise.all([wasmSent, workerFailed]).catch(() => {});

  async function callWorker(request: Request) {
    await wasmSent;
    const channel = new MessageChannel();
    worker.postMessage(JSON.stringify(request), [channel.port2]);
    return new Promise<string>((resolve) => {
      channel.port1.onmessage = (event: MessageEvent<string>) => resolve(event.data);
    });
  }

  async function ask<Topic extends keyof Answers>(topic: Topic, subject: Subject) {
    let text: string;
    try {
      text = await Promise.race([callWorker({ ...subject, ask: topic }), workerFailed]);
    } catch {
      throw new Error("The part of the page that reads configs did not load. Reload the page while you are online.");
    }
    // The page's benchmark reads this mark.
    performance.mark(`answered ${topic}`);
    const reply: Answers[Topic] | Failure = JSON.parse(text);
    if ("error" in reply) throw new Error(reply.error);
    return reply;
  }

  const startResponse = await startRequest;
  const start: Start = await startResponse.json();
  return { start, ask };
}
