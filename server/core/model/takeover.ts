// One program taking a seat over from another, as it is stored. A new field needs a default.
import { z } from "zod";
import { Program } from "./team";

const Time = z.iso.datetime();

/** Why a program leaves its seat. */
const Departure = z.object({
  /** `refused` is any error that waiting does not cure. */
  why: z.enum(["quota", "outage", "refused", "owner"]),
  /** The provider's words. */
  error: z.string(),
  /** When its quota resets, if the provider has said. From then on it may take the seat again. */
  backAt: Time.nullable(),
});
export type Departure = z.infer<typeof Departure>;

/** A takeover that is decided, and not yet done. */
export const Leaving = Departure.extend({ to: Program });
export type Leaving = z.infer<typeof Leaving>;

/** The time that one program had the seat. The figures are of that time alone. */
export const Shift = Departure.extend({
  program: Program,
  /** The model that the program said it used. */
  model: z.string().nullable(),
  until: Time,
  turns: z.int(),
  /** Of the answers that had a price. */
  cost: z.number(),
  subscription: z.boolean(),
  /** The worktree as the program left it, and the files that it had changed. Null if the seat only reads. */
  commit: z.string().nullable(),
  files: z.array(z.string()),
});
export type Shift = z.infer<typeof Shift>;
