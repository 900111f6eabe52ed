import type { Scene } from "./scene";

const mapView = { id: "", name: "Map", showsOnlyRecords: false } as const;

/** The page's views, in the order of their tabs. */
export const views = [
  mapView,
  { id: "setup", name: "My Setup", showsOnlyRecords: false },
  { id: "permissions", name: "Permissions", showsOnlyRecords: false },
  { id: "cost", name: "Time & cost", showsOnlyRecords: true },
  { id: "audit", name: "Audit", showsOnlyRecords: true },
  { id: "proposals", name: "Proposals", showsOnlyRecords: true },
] as const;

export function currentView(scene: Scene) {
  return views.find(({ id }) => id === scene.route.view) ?? mapView;
}

/** Goes to the next or the previous view, wrapping at the ends. */
export function stepView(scene: Scene, step: 1 | -1) {
  const index = views.indexOf(currentView(scene));
  const next = views.at((index + step) % views.length) ?? mapView;
  scene.navigate({ view: next.id, section: "", q: "", tour: "" });
}
