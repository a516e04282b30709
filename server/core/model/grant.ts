// A remembered approval: what it covers, where it holds, and until when.
import { z } from "zod";

/** One thing that a grant covers, whichever call it is part of. */
export const GrantCoverage = z.discriminatedUnion("kind", [
  /** A program and its first words. */
  z.object({ kind: z.literal("command"), text: z.string() }),
  z.object({ kind: z.literal("package"), name: z.string() }),
  /** Downloads from there. */
  z.object({ kind: z.literal("host"), name: z.string() }),
  /** Any connection to it, by any command. */
  z.object({ kind: z.literal("connect"), host: z.string() }),
  z.object({ kind: z.literal("path"), access: z.enum(["write", "change", "run"]), folder: z.string() }),
  /** Viewing another repository through `gh` or `glab`; `*` is all that they can see. */
  z.object({ kind: z.literal("repository"), name: z.string() }),
]);
export type GrantCoverage = z.infer<typeof GrantCoverage>;

export const Grant = z.object({
  id: z.string(),
  /** `window` is a pre-approval given at launch, and `rules` accepts what the project's file loosens. */
  kind: z.enum(["exact", "pattern", "window", "rules"]),
  /** The repository in which it holds. */
  repo: z.string(),
  /** Set if it holds for one run only. */
  runId: z.string().nullable(),
  /** Of the call, or of the accepted rules; empty for a pattern or a window. */
  fingerprint: z.string(),
  /** Why the exact call asked. If it comes to do more, as when a script has changed, it asks again. */
  reasons: z.array(z.string()),
  covers: z.array(GrantCoverage),
  /** What it covers, as the owner was shown. */
  label: z.string(),
  at: z.iso.datetime(),
  expiresAt: z.iso.datetime().nullable(),
  revokedAt: z.iso.datetime().nullable(),
});
export type Grant = z.infer<typeof Grant>;

export function isInForce({ revokedAt, expiresAt }: Grant, now: string): boolean {
  return revokedAt === null && (expiresAt === null || now < expiresAt);
}

export function describeCovers(covers: GrantCoverage[]): string {
  return covers.map(describeCover).join("; ");
}

const PATH_ACCESS = { write: "writing", change: "writing and deleting", run: "running code" };

function describeCover(cover: GrantCoverage): string {
  switch (cover.kind) {
    case "command":
      return `running \`${cover.text}\` with any arguments`;
    case "package":
      return `adding the package \`${cover.name}\``;
    case "host":
      return `downloading from \`${cover.name}\``;
    case "connect":
      return `connecting to \`${cover.host}\``;
    case "path":
      return `${PATH_ACCESS[cover.access]} under \`${cover.folder}\``;
    case "repository":
      return `viewing ${cover.name === "*" ? "all that you can see" : `\`${cover.name}\``} on the forge`;
  }
}
