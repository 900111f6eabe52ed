// Tokens, money and time, formatted exactly as the terminal formats them.
import type { Attention, UsageRow } from "./api.gen";
import { countOf } from "./words";

export function addUp(values: number[]) {
  return values.reduce((total, value) => total + value, 0);
}

export function formatNumber(value: number) {
  return value.toLocaleString("en");
}

export function formatDollars(amount: number) {
  if (amount > 0 && amount < 0.005) return "<$0.01";
  const totalCents = Math.floor(amount * 100 + 0.5);
  const dollars = formatNumber(Math.floor(totalCents / 100));
  const cents = String(totalCents % 100).padStart(2, "0");
  return `$${dollars}.${cents}`;
}

/** The core sends null as the cost of a sum in which no model has a price. */
export function isPriced(sum: UsageRow) {
  return sum.cost_usd !== null;
}

/** A "+" after the cost means that some of the sum's models have no price. */
export function formatCost(sum: UsageRow) {
  if (!isPriced(sum)) return "unpriced";
  const dollars = formatDollars(sum.cost_usd);
  return sum.unpriced.length > 0 ? `${dollars}+` : dollars;
}

/** Rounds as Go's "%.3g" does. Go takes an exact tie such as 12.25 to the even digit, and toPrecision rounds it up. */
function roundToThreeDigits(value: number) {
  let scale = 1;
  if (value < 100) scale = 10;
  if (value < 10) scale = 100;
  // A tie within three digits is exact in binary only if it is a multiple of 1/8.
  const isExact = Number.isInteger(value * 8);
  const isTieAboveEvenDigit = (value * scale) % 2 === 0.5;
  if (isExact && isTieAboveEvenDigit) return Math.floor(value * scale) / scale;
  return Number(value.toPrecision(3));
}

/** Writes 1234567 as "1.23M". */
export function formatCompact(value: number) {
  let scaled = value;
  for (const unit of ["", "k", "M"]) {
    if (scaled < 999.5) return roundToThreeDigits(scaled) + unit;
    scaled /= 1000;
  }
  return `${roundToThreeDigits(scaled)}B`;
}

export function formatMinutes(minutes: number) {
  if (minutes < 120) return `${minutes} min`;
  const hours = Math.floor(minutes / 60);
  const rest = minutes % 60;
  return rest > 0 ? `${hours} h ${rest} min` : `${hours} h`;
}

export function formatSeconds(seconds: number) {
  if (seconds < 90) return `${seconds} s`;
  return formatMinutes(Math.round(seconds / 60));
}

export function describeInterruptions({ interruptions, unanswered, seconds, cost_usd }: Attention) {
  const counted = countOf(interruptions, "interruption");
  if (unanswered === interruptions) return `${counted}, of unknown length: no answer was seen`;
  return `${counted} took ${formatSeconds(seconds)}, worth ${formatDollars(cost_usd)}`;
}
