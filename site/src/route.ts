import { useEffect, useState } from "preact/hooks";

const routeKeys = ["view", "section", "node", "sim", "focus", "lens", "at", "tour"] as const;

/** What the page shows. All of it is in the URL's fragment, so that every state has a link. */
export type Route = Partial<Record<(typeof routeKeys)[number], string>>;

/** Changes some keys of the route; an empty value removes its key. With `replace`, Back skips the current route. */
export type Navigate = (change: Route, options?: { replace: boolean }) => void;

/** Marks a node in the URL as an index into the private ids. */
const privatePrefix = "~";

function readRoute(): Route {
  const query = new URLSearchParams(location.hash.slice(1));
  const route: Route = {};
  for (const key of routeKeys) {
    const value = query.get(key);
    if (value) route[key] = value;
  }
  return route;
}

export function hrefFor(route: Route) {
  const pairs: string[] = [];
  for (const key of routeKeys) {
    const value = route[key];
    // A colon is legal in a fragment, and ids such as "mcp:playwright" are easier to read with it.
    if (value) pairs.push(`${key}=${encodeURIComponent(value).replaceAll("%3A", ":")}`);
  }
  return `#${pairs.join("&")}`;
}

/**
 * Returns the current route and the function that changes it. `privateIds` are the node ids that came from a pasted
 * config. The URL holds only their index, because it is kept in the browser's history and may be passed on.
 */
export function useRoute(privateIds: string[]): [Route, Navigate] {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const onHashChange = () => setRoute(readRoute());
    addEventListener("hashchange", onHashChange);
    return () => removeEventListener("hashchange", onHashChange);
  }, []);

  const navigate: Navigate = (change, options) => {
    const current = readRoute();
    const next = { ...current, ...change };
    const privateIndex = privateIds.indexOf(change.node ?? "");
    if (privateIndex >= 0) next.node = privatePrefix + privateIndex;
    const href = hrefFor(next);
    if (href === hrefFor(current)) return;
    if (options?.replace) {
      history.replaceState(null, "", href);
    } else {
      history.pushState(null, "", href);
    }
    setRoute(readRoute());
  };

  if (!route.node?.startsWith(privatePrefix)) return [route, navigate];
  const node = privateIds[Number(route.node.slice(privatePrefix.length))];
  return [{ ...route, node }, navigate];
}
