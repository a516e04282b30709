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
});
export type Order = z.infer<typeof Order>;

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

/** The refs that hold an order's commits on the remote. They are new for each order, so no push is forced. */
export function refsOf({ run, id }: Pick<Order, "run" | "id">): { base: string; commit: string } {
  return { base: `refs/muster/checks/${run}/${id}/base`, commit: `refs/muster/checks/${run}/${id}/commit` };
}
