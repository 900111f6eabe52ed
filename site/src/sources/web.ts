import type { DecideRequest, Page, PermissionTest, RuleSuggestions, ToggleRequest, Weights } from "../api.gen";
import { accessToken, shareTokenBetweenTabs } from "./token";

/** The answer to each question that the page asks beside its own data. */
interface Answers {
  permissions_test: PermissionTest;
  permissions_suggest: RuleSuggestions;
  weigh: Weights;
}

/**
 * All that the page can ask of "ambit web". The promise of a change settles once the page shows the result. Any
 * promise is rejected with the server's reason if the request is refused.
 */
export interface WebServer {
  /** Narrows the page and every later question to a runtime, or with "" to none. */
  narrowTo(runtime: string): void;
  ask<Name extends keyof Answers>(name: Name, input?: object): Promise<Answers[Name]>;
  decideProposals(verdicts: DecideRequest): Promise<void>;
  toggleServer(toggle: ToggleRequest): Promise<void>;
}

export interface Update {
  /** The latest page that was received, if any was. */
  page?: Page;
  /** Why the page is not up to date. */
  error?: string;
}

const pollIntervalMs = 1000;
const statusNotModified = 304;
const statusBadRequest = 400;
const statusUnauthorized = 401;

/** Returns undefined if the server cannot be reached. */
function request(path: string, headers: Record<string, string>, options?: RequestInit) {
  const allHeaders = { Authorization: `Bearer ${accessToken()}`, ...headers };
  return fetch(path, { ...options, headers: allHeaders }).catch(() => undefined);
}

async function post(path: string, input: object) {
  const body = JSON.stringify(input);
  const response = await request(path, { "Content-Type": "application/json" }, { method: "POST", body });
  if (!response) throw new Error("“ambit web” did not answer. Start it again, and open its new link.");
  if (response.ok) return response;
  const reason = await response.text();
  throw new Error(reason.trim());
}

/** Returns a new page with its ETag, or an error, or neither if the page with `etag` is still current. */
async function fetchPage(query: string, etag: string): Promise<{ page?: Page; etag?: string; error?: string }> {
  const response = await request(`api/page${query}`, { "If-None-Match": etag });
  if (response?.status === statusNotModified) return {};
  if (response?.status === statusUnauthorized) {
    return { error: "This page needs its access token. Open the link that “ambit web” printed." };
  }
  if (response?.status === statusBadRequest) return { error: await response.text() };
  if (response?.ok) {
    const page: Page | undefined = await response.json().catch(() => undefined);
    if (page) return { page, etag: response.headers.get("ETag") ?? "" };
  }
  return { error: "“ambit web” has stopped, so this map no longer updates when your files change." };
}

/** Waits for one interval, and for as long after it as the tab is hidden. */
async function waitForNextPoll() {
  do {
    await new Promise((resolve) => setTimeout(resolve, pollIntervalMs));
  } while (document.hidden);
}

/**
 * Polls "ambit web" for ever, and calls `onUpdate` whenever the page or the state of the connection changes.
 * With no `firstRuntime`, the page is narrowed as the command line says.
 */
export function connectToServer(onUpdate: (update: Update) => void, firstRuntime?: string): WebServer {
  let page: Page | undefined;
  let error: string | undefined;
  let etag = "";
  let runtime = firstRuntime;
  const query = () => (runtime === undefined ? "" : `?in=${encodeURIComponent(runtime)}`);

  async function poll() {
    const result = await fetchPage(query(), etag);
    if (!result.page && result.error === error) return;
    page = result.page ?? page;
    etag = result.etag ?? etag;
    error = result.error;
    onUpdate({ page, error });
  }

  // Polls run one after another, so that a page from before a change is never drawn after it.
  let lastPoll = Promise.resolve();
  const refresh = () => {
    lastPoll = lastPoll.then(poll);
    return lastPoll;
  };
  async function pollForEver() {
    for (;;) {
      await refresh();
      await waitForNextPoll();
    }
  }
  async function change(path: string, input: object) {
    await post(path, input).finally(refresh);
  }

  shareTokenBetweenTabs();
  pollForEver();
  return {
    narrowTo(id) {
      runtime = id;
      refresh();
    },
    async ask(name, input = {}) {
      const response = await post(`api/ask/${name}${query()}`, input);
      return response.json();
    },
    decideProposals: (verdicts) => change("api/decide", verdicts),
    toggleServer: (toggle) => change("api/switch", toggle),
  };
}
