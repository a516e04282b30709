// Time limits that count only the time in which this process ran, so that a laptop's sleep uses none of them up.

const TICK_MS = 1000;

/** Like `setTimeout`, and gives the function that cancels it. However late a tick comes, it counts as one. */
export function afterAwake(ms: number, then: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    // The extra turn lets what happened during a sleep, such as a child's exit, be seen first.
    timer = setTimeout(() => (left > 0 ? wait(left - TICK_MS) : then()), Math.max(0, Math.min(left, TICK_MS)));
  };
  wait(ms);
  return () => clearTimeout(timer);
}
