// What the relay in the sandbox and Muster tell each other about one part, as lines of JSON. Output is in base64.
import type { Env } from "../../system/environment";

export const SOCKET = "s";

export type PartRequest = { argv: string[]; cwd: string; env: Env };
/** Null ends the input. */
export type ToMuster = PartRequest | { stdin: string | null };
/** With `inside`, it is no part that was allowed, and the relay runs it where it is. */
export type ToRelay =
  { inside: true } | { wantsInput: true } | { stdout: string } | { stderr: string } | { code: number };
