// The entry point of the static site and of "ambit web". The HTML says which of the two it is.
import { render } from "preact";
import { SiteApp } from "./SiteApp";
import { openSite } from "./sources/site";
import { WebApp } from "./WebApp";

async function start(root: HTMLElement) {
  if (root.dataset.source === "web") {
    render(<WebApp />, root);
    return;
  }
  try {
    render(<SiteApp site={await openSite()} />, root);
  } catch {
    render(<main class="alone">The page could not be loaded. Try again.</main>, root);
  }
}

const root = document.getElementById("app");
if (root) start(root);
