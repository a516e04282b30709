// A ticket in the form that the quick launcher, launcher.sh, reads: variables of bash, and the command's code beside them.
import { existsSync, writeFileSync } from "node:fs";
import { shellQuote } from "../../core/text";
import { SECRET_NAME } from "../../policy/secrets";
import { installed } from "../../system/install";
import { markOf } from "../../system/process-tree";
import { LIFELINE, LOST_MOUNT, REFUSED_CONNECTION, REFUSED_WRITE } from "./launching";
import { startOfRecord } from "./records";
import type { Ticket } from "./ticket";

const BASH = "/bin/bash";
/** Seconds for which a command's output is held back, and its limits are not yet watched. */
const PATIENCE = 0.2;
/** bash reads a byte at a time, so for more than this, Node is as quick. */
const MAX_BYTES = 16_000;

/** Runs the code on descriptor 3. `$1` and `$2` go around the PATH, inside the sandbox. */
const SHELL = `exec 5<&- 6<&-; export PATH=$1\${PATH-/usr/bin:/bin}$2; set --
IFS= read -rd '' -u 3; exec 3<&-; eval "unset REPLY; $REPLY"`;

/** Gives the program and arguments that run the ticket in `file`. Null if only `launcher`, in Node, can run it. */
export function quickLaunch(file: string, ticket: Ticket, launcher: string[]): [string, ...string[]] | null {
  const { env, keptSecrets, notices, overflow, path, record, sandbox } = ticket;
  if (!record || !overflow || keptSecrets === "all" || !existsSync(BASH)) return null;
  const changes = Object.entries({ ...env, ...markOf({ id: record.file, since: "" }) });
  const among = (names: string[]): string => ` ${names.join(" ")} `;
  const telling = [REFUSED_WRITE, LOST_MOUNT, ...(notices.offline ? [REFUSED_CONNECTION] : [])];
  const variables = {
    launcher,
    start: [
      ...changes.flatMap(([name, value]) => (value === null ? [] : `${name}=${value}`)),
      ...["setsid", "/bin/sh", "-c", LIFELINE, "sh", ...sandbox, "bash", "-c", SHELL, "bash"],
      path.before.map((folder) => `${folder}:`).join(""),
      path.after.map((folder) => `:${folder}`).join(""),
    ],
    hidden: sandbox.filter((_, at) => sandbox[at - 2] === "--ro-bind" && sandbox[at - 1] === "/dev/null"),
    changed: among(Object.keys(env)).toLowerCase(),
    kept: among(keptSecrets),
    secret: SECRET_NAME.source,
    // Output with a null byte goes to Node anyway.
    masked: ticket.masked.filter((secret) => !secret.includes("\0")),
    telling: telling.map(({ source }) => source).join("|"),
    offline: Number(ticket.isOffline),
    bytes: Math.min(MAX_BYTES, overflow.bytes, Math.ceil(ticket.limits.output * 1_000_000)),
    lines: overflow.lines,
    patience: PATIENCE,
    record: record.file,
    written: startOfRecord(record.file, record.label),
  };
  const lines = Object.entries(variables).map(
    ([name, value]) =>
      `ticket_${name}=${Array.isArray(value) ? `(${value.map(shellQuote).join(" ")})` : shellQuote(String(value))}\n`,
  );
  writeFileSync(`${file}.script`, ticket.script.replaceAll("\0", ""), { mode: 0o600 });
  writeFileSync(`${file}.sh`, lines.join(""), { mode: 0o600 });
  return [BASH, "-p", installed("dist/launcher.sh"), file];
}
