import { describeInterruptions, formatDollars, formatSeconds } from "../amounts";
import type { Attention, PromptSource } from "../api.gen";
import { EmptyState } from "../ViewParts";

/** The prompts that the user had to answer, by tool, with the time and money that they took. */
export function Interruptions({ attention }: { attention: Attention }) {
  if (attention.missing) return <EmptyState message={attention.missing} command={attention.start} />;
  const longestSeconds = Math.max(1, ...attention.sources.map(({ seconds }) => seconds));
  const rate = formatDollars(attention.hourly_value);
  return (
    <>
      <p>{describeInterruptions(attention)}.</p>
      <ul class="rows">
        {attention.sources.map((source) => (
          <InterruptionRow
            key={`${source.name} ${source.runtime} ${source.capability}`}
            source={source}
            longestSeconds={longestSeconds}
          />
        ))}
      </ul>
      <p class="quiet">
        {attention.hourly_value_declared
          ? `An hour of your time counts as ${rate}, as you set it.`
          : `An hour of your time counts as ${rate} unless you set hourly_value under [people.me] in ambit.toml.`}
      </p>
    </>
  );
}

function InterruptionRow({ source, longestSeconds }: { source: PromptSource; longestSeconds: number }) {
  const { name, runtime, interruptions, unanswered, seconds, cost_usd } = source;
  const noneAnswered = unanswered === interruptions;
  const cost = noneAnswered ? "no answer seen" : `${formatSeconds(seconds)}, ${formatDollars(cost_usd)}`;
  return (
    <li>
      <p class="spread">
        <span>
          <code>{name}</code> <small>{runtime}</small>
        </span>
        <span>
          {interruptions}×, {cost}
        </span>
      </p>
      <svg class="meter" aria-hidden="true">
        <rect width={`${(100 * seconds) / longestSeconds}%`} height="100%" rx={3} />
      </svg>
    </li>
  );
}
