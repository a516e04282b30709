// Python's virtual environments: once one in the worktree is active, `pip` is the one inside it.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { isWithin } from "../../system/paths";
import { isKnown, UNKNOWN } from "../effect";
import { pathAgainst, realPath } from "../place";
import { assign, type Shell, type ShellResult, type Walk } from "./state";

/** Kept among the variables, under a name that no command can assign. */
const ACTIVE = "active venv";

/** The variables of a shell that has this environment on its PATH. One without pip leaves `pip` the user's own. */
export function venvVariables(folder: string | undefined): [string, string][] {
  return folder && existsSync(`${folder}/bin/pip`) ? [[ACTIVE, folder]] : [];
}

/** The outcome of a command, with the environment that it enters or leaves. */
export function withVenv([name, file = ""]: string[], outcome: ShellResult, shell: Shell, walk: Walk): ShellResult {
  const left = (): Shell => assign(shell, ACTIVE, UNKNOWN);
  if (name === "deactivate") return { ...outcome, ok: left(), failed: left() };
  if ((name !== "." && name !== "source") || !/(^|\/)bin\/activate$/.test(file)) return outcome;
  const [cwd = UNKNOWN, ...others] = shell.cwds;
  const folder = realPath(pathAgainst(cwd, file).replace(/\/bin\/activate$/, ""), walk.place);
  const maker = walk.effects
    .findLast((effect) => effect.kind === "write" && effect.path === folder && effect.commands.at(-1)?.includes("venv"))
    ?.commands.at(-1)?.[0];
  const isThere = maker !== undefined || existsSync(`${folder}/bin/activate`);
  // uv makes environments without pip, where the user's own would run.
  const lacksPip = maker === undefined ? isThere && !existsSync(`${folder}/bin/pip`) : basename(maker) === "uv";
  const isOwn =
    others.length === 0 &&
    isKnown(cwd + file) &&
    [walk.place.worktree, walk.place.temp].some((own) => isWithin(folder, own));
  const ok = isOwn && !lacksPip ? assign(shell, ACTIVE, folder) : left();
  return { ...outcome, ok, failed: isThere ? ok : left() };
}

/** The command with the path of the pip that it would start, where that is known. */
export function inVenv(argv: string[], shell: Shell): string[] {
  const folder = shell.variables.get(ACTIVE) ?? UNKNOWN;
  const isPip = /^(pip3?|python3? -m pip)( |$)/.test(argv.slice(0, 3).join(" "));
  return isPip && isKnown(folder) ? [`${folder}/bin/${argv[0]}`, ...argv.slice(1)] : argv;
}
