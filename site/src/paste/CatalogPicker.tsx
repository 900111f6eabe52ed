import { useState } from "preact/hooks";
import type { CatalogServer } from "../api.gen";

interface Props {
  servers: CatalogServer[];
  tickedIds: string[];
  setTickedIds: (ids: string[]) => void;
}

/** A checklist of the catalog's servers, for a visitor who has no config at hand. */
export function CatalogPicker({ servers, tickedIds, setTickedIds }: Props) {
  const [filter, setFilter] = useState("");
  const [isOpen, setIsOpen] = useState(false);
  const query = filter.trim().toLowerCase();
  const matching = servers.filter(({ name, gives }) => `${name} ${gives}`.toLowerCase().includes(query));
  const setTicked = (id: string, isTicked: boolean) => {
    const others = tickedIds.filter((other) => other !== id);
    setTickedIds(isTicked ? [...others, id] : others);
  };
  return (
    <details class="catalog" onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>No config at hand? Tick servers{tickedIds.length > 0 && ` (${tickedIds.length} ticked)`}</summary>
      <input
        type="search"
        aria-label="Filter the catalog"
        placeholder={`Filter ${servers.length} servers`}
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <div class="ticks">
        {isOpen &&
          matching.map(({ id, name, gives }) => (
            <label key={id}>
              <input
                type="checkbox"
                checked={tickedIds.includes(id)}
                onChange={(event) => setTicked(id, event.currentTarget.checked)}
              />
              <span>
                {name} <small>{gives}</small>
              </span>
            </label>
          ))}
        {matching.length === 0 && <small>The catalog has no such server. Paste its config instead.</small>}
      </div>
    </details>
  );
}
