import { effectNames, type Scene, simulationEffects } from "../scene";
import { checkBadges, notLoadedName, stateNames } from "../words";

interface LegendItem {
  className: string;
  label: string;
  sign?: string;
}

function itemsFromLabels(labels: Record<string, string>): LegendItem[] {
  return Object.entries(labels).map(([className, label]) => ({ className, label }));
}

function legendItems({ graph, simulation, lens }: Scene): LegendItem[] {
  if (simulation) {
    return simulationEffects[simulation].map((effect) => ({ className: effect, label: effectNames[effect] }));
  }
  if (lens) return itemsFromLabels(lens.legend);

  const items = itemsFromLabels(stateNames);
  const anyIsChecked = graph.capabilities.some(({ lifecycle }) => checkBadges[lifecycle]);
  if (anyIsChecked) {
    for (const { name, sign } of Object.values(checkBadges)) items.push({ className: name, label: name, sign });
  }
  if (graph.notLoaded.size > 0) items.push({ className: "not-loaded", label: notLoadedName });
  items.push({ className: "keystone", label: "keystone" });
  return items;
}

export function Legend({ scene }: { scene: Scene }) {
  return (
    <ul class="legend" aria-label="Legend">
      {legendItems(scene).map(({ className, label, sign }) => (
        <li key={className}>
          <i class={`mark ${className}`} data-sign={sign} />
          {label}
        </li>
      ))}
    </ul>
  );
}
