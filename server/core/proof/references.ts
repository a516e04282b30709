// What an entry of evidence points to: a file, a line, a check, a task, or nothing.

import type { Reference } from "../api/views";
import type { Run } from "../model/run";

const PLACE = /^(.+?)(?:(?::|#L)(\d+)(?:[-:]L?\d+)?)?$/;
/** A word with a folder or an extension, and nothing that a command, a number or an address would have. */
const LOOKS_LIKE_PATH = /^(?!\w+:\/\/)(?=.*[a-z])[^\s|&;$<>()]*(\/[^\s|&;$<>()]+|\.[a-z]\w{0,7})$/i;

/** `paths` are the files of the tree `at`, as its author saw them at `time`. A line is not checked here. */
export function referenceOf(
  run: Run,
  entry: string,
  source: { at: string; paths: Set<string>; worktree: string; time: string },
): Reference {
  const text = entry.trim();
  const first = (/^`([^`]+)`/.exec(text)?.[1] ?? text.split(/\s/)[0] ?? "").replace(/[,.;:]+$/, "");
  for (const candidate of [text, first]) {
    const [, name = "", line] = PLACE.exec(candidate) ?? [];
    const inside = name.replace(`${source.worktree}/`, "").replace(/^\.\//, "");
    const path = [run.folder && `${run.folder}/${inside}`, inside].find((each) => source.paths.has(each));
    if (path) return { kind: "file", at: source.at, path, line: line ? Number(line) : null };
  }
  const [, noun, named = first] = /^(check|task)[: ]\s*["`]?([^\s"`,:]+)/i.exec(text) ?? [];
  const task = run.tasks.find(({ id }) => id === named.toUpperCase());
  if (task) return { kind: "task", id: task.id };
  const checks = run.checks.filter(
    ({ kind, name, command }) =>
      (kind === "check" || kind === "verify") &&
      (name === text || (noun && name === named) || text.replace(/^`/, "").startsWith(command)),
  );
  const own = run.claims.find(({ commit }) => commit === source.at);
  const check =
    checks.findLast(({ claim }) => claim === own?.id) ??
    checks.findLast(({ startedAt }) => (startedAt ?? "~") <= source.time) ??
    checks[0];
  if (check) return { kind: "check", id: check.id };
  if (/^T\d+$/i.test(named) || /^(check|task):/i.test(text))
    return { kind: "missing", why: `This run has no such ${noun?.toLowerCase() ?? "task"}` };
  const name = (PLACE.exec(first)?.[1] ?? "").replace(/\/$/, "");
  const isFolder = [...source.paths].some((path) => `/${path}`.includes(`/${name}/`));
  return LOOKS_LIKE_PATH.test(name) && !isFolder
    ? { kind: "missing", why: "There is no such file" }
    : { kind: "words" };
}
