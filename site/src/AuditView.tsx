import type { Audit, Event } from "./api.gen";
import { searchEvents } from "./auditSearch";
import type { Graph } from "./graph";
import type { Scene } from "./scene";
import { EmptyState, ViewHeader } from "./ViewParts";
import { countOf, formatDateTime } from "./words";

const actionPrefix = "action:";

function describeMatches(found: number, total: number) {
  if (found === 0) return `None of the last ${countOf(total, "event")} matches. `;
  return `Found ${found} of ${total}. `;
}

export function AuditView({ scene, audit }: { scene: Scene; audit: Audit }) {
  const { graph } = scene;
  const query = scene.route.q ?? "";
  const setQuery = (q: string) => scene.navigate({ q }, { replace: true });
  const sampleLabel = audit.sample && "Sample data";
  if (audit.missing) {
    return (
      <section class="view">
        <ViewHeader sampleLabel={sampleLabel} title={audit.missing} />
        <EmptyState command={audit.start} />
      </section>
    );
  }

  const { events } = audit;
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = searchEvents(graph, events, query);
  const actions = [...new Set(events.map(({ action }) => action))].sort();
  const isFilteredBy = (action: string) => terms.includes(actionPrefix + action);
  const toggleAction = (action: string) => {
    const newTerms = terms.filter((term) => !term.startsWith(actionPrefix));
    if (!isFilteredBy(action)) newTerms.push(actionPrefix + action);
    setQuery(newTerms.join(" "));
  };
  return (
    <section class="view">
      <ViewHeader sampleLabel={sampleLabel} title={`The last ${countOf(events.length, "event")}, newest first.`} />
      <div class="sift">
        <input
          type="search"
          aria-label="Search the audit trail"
          placeholder="Words, a date, or actor: action: target:"
          autocomplete="off"
          spellcheck={false}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <div class="chips actions">
          {actions.map((action) => (
            <button
              key={action}
              type="button"
              class="chip"
              aria-pressed={isFilteredBy(action)}
              onClick={() => toggleAction(action)}
            >
              {action}
            </button>
          ))}
        </div>
      </div>
      <p class="quiet" role="status">
        {terms.length > 0 && describeMatches(found.length, events.length)}
        “ambit audit” searches the whole audit trail.
      </p>
      {found.length > 0 && <EventTable graph={graph} events={found} />}
    </section>
  );
}

function EventTable({ graph, events }: { graph: Graph; events: Event[] }) {
  return (
    <table class="figures trail">
      <thead>
        <tr>
          <th scope="col">when</th>
          <th scope="col">actor</th>
          <th scope="col">action</th>
          <th scope="col">target</th>
        </tr>
      </thead>
      <tbody>
        {events.map((event) => (
          <tr key={event}>
            <td class="quiet">{formatDateTime(event.at)}</td>
            <td>{event.actor}</td>
            <th scope="row">{event.action}</th>
            <td>
              <code>{graph.abbreviateHome(event.target)}</code>{" "}
              <span class="quiet">{graph.abbreviateHome(event.detail)}</span>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
