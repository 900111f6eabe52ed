// The access token that "ambit web" puts in its link, and requires with every request.

const storageKey = "token";

/** Returns the token. It first moves one from the URL to the tab's storage, so that a copied link does not hold it. */
export function accessToken() {
  const query = new URLSearchParams(location.hash.slice(1));
  const fromURL = query.get("token");
  if (fromURL) {
    sessionStorage.setItem(storageKey, fromURL);
    query.delete("token");
    history.replaceState(null, "", query.size > 0 ? `#${query}` : location.pathname);
  }
  return sessionStorage.getItem(storageKey);
}

/** Lets a link that is opened in a new tab get the token from another tab. Only this origin can use the channel. */
export function shareTokenBetweenTabs() {
  const tokenRequest = "";
  const tabs = new BroadcastChannel("token");
  tabs.onmessage = ({ data }: MessageEvent<string>) => {
    if (data !== tokenRequest) {
      sessionStorage.setItem(storageKey, data);
      return;
    }
    const token = accessToken();
    if (token) tabs.postMessage(token);
  };
  if (!accessToken()) tabs.postMessage(tokenRequest);
}
