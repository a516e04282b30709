// Models and scripts bend a team tool's arguments in a few usual ways. This reads them as they were meant.

const LISTS = ["evidence", "blocking", "notes", "tasks", "expected", "tools", "must", "avoid"];

const OF_TWO_WORDS = ["replyTo", "sidesWith"];

function keyAsMeant(key: string): string {
  return OF_TWO_WORDS.find((name) => name.toLowerCase() === key.toLowerCase().replace("_", "")) ?? key.toLowerCase();
}

export function asMeant(input: unknown): Record<string, unknown> {
  const given = Object.entries(input ?? {})
    .filter(([key, value]) => key === "output" || (value !== null && value !== false))
    .map(([key, value]): [string, unknown] => [keyAsMeant(key), value]);
  const { context, ask, withdraw, replyTo } = Object.fromEntries(given);
  if (!replyTo && typeof withdraw === "string" && /^[0-9a-f]{12}$/.test(withdraw)) given.push(["replyTo", withdraw]);
  return Object.fromEntries(
    given.map(([key, value]) => {
      if (key === "blocker" && value === true) return [key, ask ?? context];
      if (typeof value !== "string") return [key, value];
      if (key === "withdraw") return [key, value !== "false"];
      if (key === "result") return [key, value.toUpperCase()];
      if (key === "urgency" || key === "sidesWith") return [key, value.toLowerCase()];
      return [key, LISTS.includes(key) ? [value] : value];
    }),
  );
}
