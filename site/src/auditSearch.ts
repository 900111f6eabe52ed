// Searches the events that the page has as "ambit audit" searches the whole trail.
import type { Event } from "./api.gen";
import type { Graph } from "./graph";

const months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const monthNames = "jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec";
const fullMonthNames = "january|february|march|april|june|july|august|september|october|november|december";
/** A date as the page shows it, such as "14 dec 2026,". The day and the year may be left out. */
const shownDate = new RegExp(`(?<!\\S)(?:(\\d{1,2}) )?(${fullMonthNames}|${monthNames})(?: (\\d{4}))?,?(?!\\S)`, "g");

function twoDigits(value: number | string) {
  return String(value).padStart(2, "0");
}

/** Rewrites each date in a lower-case query as the terminal takes it: "14 dec" as "-12-14". */
function withNumericDates(query: string) {
  return query.replace(shownDate, (written, day?: string, month = "", year?: string) => {
    // A month's name alone may be a word, or the start of one.
    if (!day && !year) return written;
    return `${year ?? ""}-${twoDigits(months.indexOf(month.slice(0, 3)) + 1)}-${day ? twoDigits(day) : ""}`;
  });
}

/** An event's time in this time zone, as in "2026-12-14 09:30". */
function numericTime({ at }: Event) {
  const time = new Date(at);
  const date = `${time.getFullYear()}-${twoDigits(time.getMonth() + 1)}-${twoDigits(time.getDate())}`;
  return `${date} ${twoDigits(time.getHours())}:${twoDigits(time.getMinutes())}`;
}

/** Matches one lower-case term: in the field that its prefix names, or else in any field. */
function matchesTerm(graph: Graph, event: Event, term: string) {
  const contains = (text: string, part: string) => `${text} ${graph.abbreviateHome(text)}`.toLowerCase().includes(part);
  for (const field of ["actor", "action", "target"] as const) {
    const prefix = `${field}:`;
    if (term.startsWith(prefix)) return contains(event[field], term.slice(prefix.length));
  }
  // A plain number is not looked for in the time, where most numbers would be found.
  if (term.length > 1 && /[-:]/.test(term) && numericTime(event).includes(term)) return true;
  return contains(`${event.actor} ${event.action} ${event.target} ${event.detail}`, term);
}

export function searchEvents(graph: Graph, events: Event[], query: string) {
  const terms = withNumericDates(query.toLowerCase().replace(/\s+/g, " ")).split(" ").filter(Boolean);
  return events.filter((event) => terms.every((term) => matchesTerm(graph, event, term)));
}
