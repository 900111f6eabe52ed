import { useEffect, useState } from "preact/hooks";

const routeKeys = ["view", "section", "in", "node", "sim", "focus", "lens", "at", "q", "tour"] as const;

/** What the page shows. All of it is in the URL's fragment, so that every state has a link. */
export type Route = Partial<Record<(typeof routeKeys)[number], string>>;

/** Changes some keys of the route; an empty value removes its key. With `replace`, Back skips the current route. */
export type Navigate = (change: Route, options?: { replace: boolean }) => void;

/** Marks a node in the URL as the alias of a private id. */
const aliasPrefix = "~";

/**
 * The private ids that have been selected in this tab, by alias. An alias is random and never reused, so an old
 * entry of the browser's history selects the node that it did, or none.
 */
const idsByAlias = new Map<string, string>();

function aliasOf(id: string) {
  for (const [alias, known] of idsByAlias) {
    if (known === id) return alias;
  }
  const alias = aliasPrefix + Math.random().toString(36).slice(2, 10);
  idsByAlias.set(alias, id);
  return alias;
}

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
 * Returns the current route and the function that changes it. `isPrivate` tells the node ids that came from a pasted
 * config. The URL holds only an alias of those, because it is kept in the browser's history and may be passed on.
 */
export function useRoute(isPrivate?: (id: string) => boolean): [Route, Navigate] {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const onHashChange = () => setRoute(readRoute());
    addEventListener("hashchange", onHashChange);
    return () => removeEventListener("hashchange", onHashChange);
  }, []);

  const navigate: Navigate = (change, options) => {
    const current = readRoute();
    const next = { ...current, ...change };
    if (change.node && isPrivate?.(change.node)) next.node = aliasOf(change.node);
    const href = hrefFor(next);
    if (href === hrefFor(current)) return;
    if (options?.replace) {
      history.replaceState(null, "", href);
    } else {
      history.pushState(null, "", href);
    }
    setRoute(readRoute());
  };

  if (!route.node?.startsWith(aliasPrefix)) return [route, navigate];
  return [{ ...route, node: idsByAlias.get(route.node) }, navigate];
}
