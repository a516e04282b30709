// Stated limits. Each is far above real use; docs/limits.md lists them for users.

export const LIMITS = {
  /** Characters in a goal, or in one field of a message, claim or verdict. */
  text: 50_000,
  /** Entries in a list of evidence or issues. */
  list: 100,
  /** Rulings in one verdict, and edited tests that are described for one claim. */
  findings: 2000,
  /** Tasks in a run, and jobs in a run. */
  tasks: 200,
  /** Attempts at one goal. Each runs the new tests of every other. */
  attempts: 8,
  /** Programs in one agent's fallback. */
  fallback: 5,
  /** Rows in a batch, and goals that are queued at once. */
  rows: 1000,
  /** Named columns in a batch. */
  columns: 2000,
  /** Entries that wait in the queue. */
  queue: 5000,
  /** For one seat. */
  perMinute: { calls: 6000, messages: 600 },
  /** Bytes in a team, project or rehearsal file. */
  file: 2_000_000,
  /** Keys in one map of a YAML file. */
  keys: 10_000,
  /** Levels of maps and lists in a YAML file, or in a request. */
  depth: 100,
  /** Values in a YAML file, or in a request. */
  values: 100_000,
  /** Bytes in a request from the browser or the command line. */
  request: 4_000_000,
  /** Bytes in a file that the owner attaches. */
  attachment: 20_000_000,
  /** Bytes in a request from an agent; a rehearsal's model is sent the whole conversation. */
  agentRequest: 64_000_000,
  /** Bytes kept of one check's output. */
  output: 20_000_000,
  /** Bytes in the file of a layer. */
  layer: 200_000,
  /** Bytes in a file that is previewed. */
  preview: 5_000_000,
  /** Bytes in a committed file, above which the agent and the owner are warned. */
  largeFile: 10_000_000,
  /** Bytes of a diff that are sent to the browser. */
  diff: 3_000_000,
} as const;
