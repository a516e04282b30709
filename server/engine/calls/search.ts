// The `find_code` team tool.
import { leaf } from "../../context/xml";
import { byId } from "../../core/model/items";
import type { SearchInput } from "../../core/model/tools";
import { secretsOf } from "../../workspace/sandbox/confine";
import { search } from "../../workspace/search/search";
import { openWorktree } from "../../workspace/worktrees";
import { type Engine, runOf, type SeatTarget } from "../engine";

const NOTHING =
  "Nothing matches. Try other words, or part of a name. Secrets, and vendored, built and lock files, are never searched.";
const MORE = "There are more. Narrow the query, or give a path.";

export async function searchCode(engine: Engine, target: SeatTarget, input: SearchInput): Promise<string> {
  const run = runOf(engine, target.runId);
  const { repo, project } = run;
  const worktree = await openWorktree(repo, byId(run.seats, target.seat, "seat").worktree);
  const { by, hits, more } = await search({ repo, worktree, project, secrets: secretsOf(run) }, input);
  const lines = hits.map(({ path, line, text }) => `${path.replaceAll("\n", "\\n")}:${line}: ${text}`);
  if (lines.length === 0) return leaf("results", NOTHING, { by });
  return leaf("results", `\n${[...lines, ...(more ? [MORE] : [])].join("\n")}\n`, {
    by,
    "paths-from": run.folder && "the worktree's root",
  });
}
