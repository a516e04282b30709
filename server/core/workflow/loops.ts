// An agent that goes round in circles, making the same few calls again and again.

/** After this many rounds it is reminded, and after that many the owner is asked. */
export const LOOP = { reminded: 5, owner: 10, longest: 4 } as const;

/** How many of an agent's latest calls must be kept to see that. */
export const RECENT_CALLS = LOOP.owner * LOOP.longest;

/** How many times the calls end with the same run of up to `LOOP.longest`. */
export function loopsIn(calls: string[]): number {
  const counts = Array.from({ length: LOOP.longest }, (_, index) => {
    const period = index + 1;
    const broken = calls.findLastIndex((call, at) => at + period < calls.length && call !== calls[at + period]);
    return Math.floor((calls.length - broken - 1) / period);
  });
  return Math.max(...counts);
}
