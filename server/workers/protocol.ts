// What the server and a worker tell each other.
import { z } from "zod";
import { Check } from "../core/model/evidence";
import { InsidePath, Project } from "../core/model/project";

/** Both sides make paths and git arguments of these. */
const Id = z.string().regex(/^\w[\w-]*$/);
const Commit = z.string().regex(/^[0-9a-f]{40,64}$/);
const Sent = Check.extend({ id: Id, commit: Commit, seat: z.null() });

/** The checks of one commit. `copy` has only names. */
export const Order = z.object({
  id: Id,
  run: Id,
  base: Commit,
  commit: Commit,
  project: Project.extend({ copy: z.array(InsidePath) }),
  checks: z.array(Sent),
  /** Makes its one check a mutation of what has changed since `from`. `tests` are the claim's own runs of the checks. */
  mutants: z.object({ tests: z.array(Sent), from: Commit, cap: z.number().nullable() }).optional(),
});
export type Order = z.infer<typeof Order>;

/**
 * A worker drops the keys that it does not know, and would then run other checks than were meant. So an order travels in
 * an envelope, which a worker of another format cannot read. Raise this whenever an older worker would miss something.
 */
const FORMAT = 2;

export function sealOrder(order: Order): unknown {
  return { format: FORMAT, order: Order.parse(order) };
}

/** A server of format 1 sends the bare order, all of which this worker knows. */
export const SealedOrder = z.union([
  z.object({ format: z.literal(FORMAT), order: Order }).transform(({ order }) => order),
  Order,
]);

/** A check as it now stands, and the bytes of its log from `at` on. Taking one twice changes nothing. */
export const Report = z.object({ check: Sent, at: z.int().min(0), base64: z.string() });
export type Report = z.infer<typeof Report>;

export const Result = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("done") }),
  /** This worker could not run the checks fairly, so the server does. */
  z.object({ kind: z.literal("declined"), why: z.string() }),
  z.object({ kind: z.literal("fault"), error: z.string(), fix: z.string() }),
]);
export type Result = z.infer<typeof Result>;

/** An order's commits, and the refs that hold them on the remote. Those are new for each order, so no push is forced. */
export function refsOf({ run, id, base, commit, mutants }: Order): { name: string; ref: string; at: string }[] {
  const commits = Object.entries({ base, commit, ...(mutants && { from: mutants.from }) });
  return commits.map(([name, at]) => ({ name, at, ref: `refs/muster/checks/${run}/${id}/${name}` }));
}
