import type { Scene } from "./scene";

const mapView = { id: "", name: "Map" } as const;

/** The page's views, in the order of their tabs. */
export const views = [
  mapView,
  { id: "setup", name: "My Setup" },
  { id: "cost", name: "Time & cost" },
  { id: "audit", name: "Audit" },
  { id: "proposals", name: "Proposals" },
] as const;

export function currentView(scene: Scene) {
  return views.find(({ id }) => id === scene.route.view) ?? mapView;
}

/** Goes to the next or the previous view, wrapping at the ends. A snapshot has only the map. */
export function stepView(scene: Scene, step: 1 | -1) {
  if (!scene.graph.page) return;
  const index = views.indexOf(currentView(scene));
  const next = views.at((index + step) % views.length) ?? mapView;
  scene.navigate({ view: next.id, section: "", tour: "" });
}
