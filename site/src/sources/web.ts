import type { DecideRequest, Page, ToggleRequest } from "../api.gen";
import { accessToken, shareTokenBetweenTabs } from "./token";

/**
 * Every change that the page can ask of "ambit web". Each promise settles once the page shows the result, and is
 * rejected with the server's reason if the change is refused.
 */
export interface WebServer {
  decideProposals(verdicts: DecideRequest): Promise<void>;
  toggleServer(toggle: ToggleRequest): Promise<void>;
}

interface Update {
  server: WebServer;
  /** The latest page that was received, if any was. */
  page?: Page;
  /** Why the page is not up to date. */
  error?: string;
}

const pollIntervalMs = 1000;
const statusNotModified = 304;
const statusUnauthorized = 401;

/** Returns undefined if the server cannot be reached. */
function request(path: string, headers: Record<string, string>, options?: RequestInit) {
  const allHeaders = { Authorization: `Bearer ${accessToken()}`, ...headers };
  return fetch(path, { ...options, headers: allHeaders }).catch(() => undefined);
}

async function post(path: string, change: DecideRequest | ToggleRequest) {
  const body = JSON.stringify(change);
  const response = await request(path, { "Content-Type": "application/json" }, { method: "POST", body });
  if (!response) throw new Error("“ambit web” did not answer. Start it again, and open its new link.");
  if (response.ok) return;
  const reason = await response.text();
  throw new Error(reason.trim());
}

/** Returns a new page with its ETag, or an error, or neither if the page with `etag` is still current. */
async function fetchPage(etag: string): Promise<{ page?: Page; etag?: string; error?: string }> {
  const response = await request("api/page", { "If-None-Match": etag });
  if (response?.status === statusNotModified) return {};
  if (response?.status === statusUnauthorized) {
    return { error: "This page needs its access token. Open the link that “ambit web” printed." };
  }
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

/** Polls "ambit web" for ever, and calls `onUpdate` whenever the page or the state of the connection changes. */
export async function pollServer(onUpdate: (update: Update) => void) {
  let page: Page | undefined;
  let error: string | undefined;
  let etag = "";

  async function poll() {
    const result = await fetchPage(etag);
    if (!result.page && result.error === error) return;
    page = result.page ?? page;
    etag = result.etag ?? etag;
    error = result.error;
    onUpdate({ server, page, error });
  }

  // Polls run one after another, so that a page from before a change is never drawn after it.
  let lastPoll = Promise.resolve();
  const refresh = () => {
    lastPoll = lastPoll.then(poll);
    return lastPoll;
  };
  const server: WebServer = {
    decideProposals: (verdicts) => post("api/decide", verdicts).finally(refresh),
    toggleServer: (toggle) => post("api/switch", toggle).finally(refresh),
  };

  shareTokenBetweenTabs();
  for (;;) {
    await refresh();
    await waitForNextPoll();
  }
}
