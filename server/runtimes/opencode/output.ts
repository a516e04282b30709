// OpenCode can lose the end of a command's output: it stops reading when the command exits, and drops a large chunk whole.
// So the output is copied to a file, and the model is shown the end of that.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../../core/text";

/** OpenCode's own limits. */
export const SHOWN = { bytes: 50 * 1024, lines: 2000 };

/** `mend` takes the result as OpenCode has it, once the command has ended. */
export function copyingOutput(command: string, folder: string): { command: string; mend(result: string): string } {
  const file = join(folder, `output-${randomUUID()}`);
  return {
    command: `set -o pipefail; ${command} 2>&1 | tee ${shellQuote(file)}`,
    mend(result) {
      if (!existsSync(file)) return result;
      const whole = readFileSync(file);
      rmSync(file);
      const lines = whole
        .subarray(-SHOWN.bytes)
        .toString()
        .split(/(?<=\n)/);
      const isCut = whole.length > SHOWN.bytes || lines.length > SHOWN.lines;
      // OpenCode says there that it has ended the command.
      const note = /\n\n<shell_metadata>\n[^<]*<\/shell_metadata>$/.exec(result)?.[0] ?? "";
      return `${isCut ? "...output truncated...\n\n" : ""}${lines.slice(-SHOWN.lines).join("") || "(no output)"}${note}`;
    },
  };
}
