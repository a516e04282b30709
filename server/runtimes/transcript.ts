// An agent program's own record of its conversation, in the neutral form that every runtime's reader gives.
import { z } from "zod";
import type { Env } from "../system/environment";

/** A new file has no `before`. A `patch` has lines that start with `+`, `-` or a space, under headers. */
const Edit = z.union([z.object({ before: z.string(), after: z.string() }), z.object({ patch: z.string() })]);
export type Edit = z.infer<typeof Edit>;

/** One thing that happened in a conversation. */
export const Moment = z.discriminatedUnion("kind", [
  /** What Muster delivered, or what the program itself told the model, as when a sub-agent has finished. */
  z.object({ kind: z.literal("told"), title: z.string(), text: z.string() }),
  z.object({ kind: z.enum(["typed", "said", "thought", "compacted", "error", "interrupted"]), text: z.string() }),
  z.object({
    kind: z.literal("call"),
    id: z.string(),
    /** These two are spelt as the gate gets them, before Muster rewrites anything. */
    tool: z.string(),
    input: z.record(z.string(), z.unknown()),
    edits: z.array(Edit).optional(),
    /** The name of the sub-agent that it starts. */
    delegate: z.string().optional(),
  }),
  /** Code whose own calls pass the gate one by one. */
  z.object({ kind: z.literal("script"), id: z.string(), text: z.string() }),
  /** Of the latest call or script with this id. `ok` is null if the program does not say. */
  z.object({ kind: z.literal("result"), id: z.string(), text: z.string(), ok: z.boolean().nullable() }),
]);
export type Moment = z.infer<typeof Moment>;

export type Transcript = {
  /** The file to which the program appends one JSON value a line. Null if that is not known yet. */
  file(seat: { state: string; env: Env }): Promise<string | null>;
  /** What one line holds, and its time. It may throw on a line that it does not understand, which is then left out. */
  read(line: unknown): { at: string; moments: Moment[] };
};

export const FROM_MUSTER = "From Muster";

export type Content = string | { type: string; text?: string }[];

/** The words of a message or a result, which all programs spell alike. */
export function textOf(content: Content | null | undefined): string {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap(({ type, text }) => text ?? (/image/i.test(type) ? "(an image)" : [])).join("\n");
}
