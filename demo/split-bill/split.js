/** Splits an amount in cents between people, as evenly as it can. */
export function split(cents, people) {
  const share = Math.round(cents / people);
  return Array.from({ length: people }, () => share);
}
