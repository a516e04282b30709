// A batch: one factory over many rows, in stages. Its rows wait in the queue, and where each stands is read off its runs.

import { z } from "zod";
import { AuthorizeInput } from "../api/inputs";
import type { Listing } from "../api/summary";
import { Values } from "./factory";
import { LaunchChoices } from "./run";

export const BatchChoices = LaunchChoices.pick({
  rehearsal: true,
  profile: true,
  agents: true,
  budget: true,
  folder: true,
  network: true,
  storeBodies: true,
}).extend({
  repo: z.string().min(1),
  factory: z.string().min(1),
  unattended: z.boolean().default(false),
  authorize: AuthorizeInput.optional(),
  /** How many rows run at once. */
  parallel: z.int().min(1).max(20).default(2),
});

/** `file` names the table in errors, and `table` is its text. */
export const BatchInput = BatchChoices.extend({ file: z.string().min(1), table: z.string() });
export type BatchInput = z.input<typeof BatchInput>;

/** The stored format: a new field needs a default. */
export const Batch = BatchChoices.extend({
  format: z.literal(1),
  id: z.string(),
  file: z.string(),
  /** Columns that are no input of the factory. */
  ignored: z.array(z.string()),
  /** `tries` counts the launches asked for, and `refusal` is why the last was refused. */
  rows: z.array(z.object({ line: z.int(), values: Values, tries: z.int(), refusal: z.string().nullable() })),
  /** What has kept rows from being launched `since` then, through no fault of theirs. Once it `lasts`, the owner must retry. */
  fault: z.object({ text: z.string(), since: z.string(), lasts: z.boolean() }).optional(),
  stopped: z.boolean(),
  at: z.string(),
});
export type Batch = z.infer<typeof Batch>;

export const BatchView = Batch.pick({
  id: true,
  repo: true,
  factory: true,
  file: true,
  ignored: true,
  at: true,
}).extend({
  state: z.enum(["running", "held", "stopped", "shipped"]),
  rows: z.array(
    z.object({
      line: z.int(),
      values: Values,
      stage: z.int(),
      state: z.enum(["waiting", "running", "shipped", "failed"]),
      run: z.string().nullable(),
      detail: z.string(),
      cost: z.number().nullable(),
    }),
  ),
});
export type BatchView = z.infer<typeof BatchView>;

/** One row, then three more, then the rest. */
const stageOf = (row: number): number => (row < 1 ? 1 : row < 4 ? 2 : 3);

/** `runs` are the batch's own. */
export function viewBatch(batch: Batch, runs: Listing[]): BatchView {
  const own = [...runs].sort((a, b) => a.summary.startedAt.localeCompare(b.summary.startedAt));
  const rows = batch.rows.map(({ line, values, tries, refusal }, row): BatchView["rows"][number] => {
    const run = own.filter((each) => each.row === row)[tries - 1];
    const about = { line, values, stage: stageOf(row) };
    if (!run) return { ...about, state: refusal ? "failed" : "waiting", run: null, detail: refusal ?? "", cost: null };
    const { id, line: detail, cost } = run.summary;
    return {
      ...about,
      state: !run.closed ? "running" : run.everShipped ? "shipped" : "failed",
      run: id,
      detail,
      cost,
    };
  });
  const { id, repo, factory, file, ignored, at } = batch;
  const next = rows[dueRows(batch, rows)[0] ?? -1];
  if (next && batch.fault) next.detail = `${batch.fault.text} Muster keeps trying to launch it.`;
  const isMoving = rows.some(({ state }) => state === "running") || next !== undefined;
  const state = rows.every((row) => row.state === "shipped")
    ? "shipped"
    : isMoving
      ? "running"
      : batch.stopped
        ? "stopped"
        : "held";
  return { id, repo, factory, file, ignored, at, state, rows };
}

/** Those that may start: the waiting rows of the first stage that has not shipped. */
export function dueRows({ stopped, fault }: Batch, rows: BatchView["rows"]): number[] {
  const stage = stopped || fault?.lasts ? null : rows.find(({ state }) => state !== "shipped")?.stage;
  return rows.flatMap((row, index) => (row.stage === stage && row.state === "waiting" ? index : []));
}
