// What a seat's shell has on its PATH beyond the user's own: the project's Python, `throwaway`, and its program's tools.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../core/model/project";
import { shellQuote } from "../core/text";
import { THROWAWAY, throwawayFolder } from "../policy/programs/throwaway";

/** The Python environment that the set-up made, in the first of these folders that has one. */
export function venvIn(folders: string[]): string | undefined {
  return folders
    .flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")])
    .find((venv) => existsSync(join(venv, "pyvenv.cfg")));
}

export type Throwaway = { worktree: string; temp: string; base: string; project: Project };

/** `others` are shell code, by the name of the command. */
export function writeSeatCommands(folder: string, throwaway: Throwaway, others: Record<string, string>): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, code] of Object.entries({ [THROWAWAY]: throwawayScript(throwaway), ...others })) {
    const [file, text] = [join(folder, name), `#!/usr/bin/env bash\n${code}\n`];
    if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeFileSync(file, text, { mode: 0o755 });
  }
}

/** It runs as the agent's own command, so all that it does is held by the sandbox and the limits. */
function throwawayScript({ worktree, temp, base, project }: Throwaway): string {
  const [source, folderOf] = [shellQuote(worktree), (name: string) => shellQuote(throwawayFolder(temp, name))];
  return `set -e
usage() { echo 'Usage: cd "$(${THROWAWAY} base|head [--fresh])"' >&2; exit 2; }
case "\${1:-base}" in
  base) to=${folderOf("base")} ;;
  head) to=${folderOf("head")} ;;
  *) usage ;;
esac
# Whatever fails, a cd leads there, and what follows it does not run in the worktree.
trap 'mkdir -p "$to"; echo "$to"' EXIT
[ "\${2:---fresh} $(($# > 2))" = "--fresh 0" ] || usage
if [ "$1" = head ]; then commit=$(git -C ${source} rev-parse HEAD); else commit=${base}; fi
check_out() {
  git clone --quiet --shared --no-checkout "$1" "$2" 2> >(grep -v 'ignoring --local' >&2)
  git -C "$2" checkout --quiet --detach "$3"
  git -C "$2" ls-tree -r -z HEAD | grep -z '^160000' | while IFS=$' \\t' read -r -d '' _ _ at path; do
    if [ -e "$1/$path/.git" ]; then check_out "$1/$path" "$2/$path" "$at"; fi
  done
}
if [ -n "$2" ] || [ "$(cat "$to/.git/ready" 2>/dev/null)" != "$commit" ]; then
  cd /
  chmod -R u+w "$to" 2>/dev/null || true
  rm -rf "$to"
  check_out ${source} "$to" "$commit"
  cd "$to"
  # These are the files that the project's rules hide from agents.
  git -C ${source} ls-files -v -z | grep -z '^S' | while read -r -d '' _ path; do rm -f "./$path"; done
  for path in ${project.copy.map((path) => shellQuote(join(path, "."))).join(" ")}; do
    mkdir -p "$(dirname "./$path")" && cp -R ${source}/"$path" "./$path"
  done
  if ! (cd ${shellQuote(`./${project.folder}`)} && CI=true bash -c ${shellQuote(project.setup ?? "true")}) > .git/setup.log 2>&1; then
    tail -n 40 .git/setup.log >&2
    echo "The project's set-up failed in $to. All of its output is in .git/setup.log there." >&2
    exit 1
  fi
  echo "$commit" > .git/ready
fi`;
}
