// Searching an agent's worktree as it is now, for a few cited lines.
import { realpath } from "node:fs/promises";
import { posix } from "node:path";
import type { Project } from "../../core/model/project";
import type { SearchInput } from "../../core/model/tools";
import { plain } from "../../core/text";
import { isGenerated, privateMatcher } from "../../policy/source-paths";
import { git, type Worktree } from "../git";
import { colgrep } from "./colgrep";
import { grep, type Hit, type Scope } from "./grep";
import { quotableLines } from "./quotable";
import { termsOf } from "./terms";

/** `secrets` are values to mask wherever they stand. */
export type Searched = { repo: string; worktree: Worktree; project: Project; secrets: string[] };
export type SearchResult = { by: "git grep" | "ColGREP and git grep"; hits: Hit[]; more: boolean };

/** Together, about 500 tokens at the most. */
const MAX_HITS = 10;
const MAX_LINE = 160;

export async function search(searched: Searched, input: SearchInput): Promise<SearchResult> {
  const query = plain(input.query).replace(/\s+/g, " ").trim();
  if (!query) return { by: "git grep", hits: [], more: false };
  const scope = await scopeOf(searched, posix.join(".", plain(input.path ?? "")).replace(/^\.\/?$|\/$/, ""));
  const [byMeaning, byWords] = await Promise.all([colgrep(scope, searched.repo, query), grep(scope, query)]);
  // In turns, since only git grep has seen the agent's own edits.
  const inTurns = [byMeaning ?? [], byWords]
    .flatMap((hits) => hits.map((hit, place) => ({ hit, place })))
    .sort((a, b) => a.place - b.place);
  const hits = [...new Map(inTurns.map(({ hit }) => [`${hit.path}:${hit.line}`, hit])).values()];
  return {
    by: byMeaning ? "ColGREP and git grep" : "git grep",
    hits: hits.slice(0, MAX_HITS).map((hit) => ({ ...hit, text: excerpt(hit.text.trim(), query) })),
    more: hits.length > MAX_HITS,
  };
}

async function scopeOf({ repo, worktree, project, secrets }: Searched, within: string): Promise<Scope> {
  const root = await realpath(worktree.path);
  const isPrivate = privateMatcher(repo, project);
  const own = project.folder ? `${project.folder}/` : "";
  return {
    worktree,
    within,
    allows: (path) =>
      !path.startsWith("../") &&
      (!within || `${path}/`.startsWith(`${within}/`)) &&
      !isGenerated(path.startsWith(own) ? path.slice(own.length) : path) &&
      !isPrivate(path),
    async read(paths) {
      const marked = await markedForeign(worktree, paths);
      const read = async (path: string) => [path, await quotableLines(root, path, secrets)] as const;
      return new Map(await Promise.all(paths.filter((path) => !marked.has(path)).map(read)));
    },
  };
}

/** Those that .gitattributes calls generated or vendored. */
async function markedForeign(worktree: Worktree, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const args = ["check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored"];
  const answers = (await git(worktree, args, { input: paths.join("\0") })).matchAll(/([^\0]+)\0[^\0]+\0([^\0]*)\0/g);
  return new Set([...answers].flatMap(([, path = "", value]) => (value === "set" || value === "true" ? path : [])));
}

/** Of a long line, the part around the match. */
function excerpt(line: string, query: string): string {
  if (line.length <= MAX_LINE) return line;
  const lower = line.toLowerCase();
  const at = [query.toLowerCase(), ...termsOf(query)].map((term) => lower.indexOf(term)).find((index) => index >= 0);
  const start = Math.max(0, Math.min((at ?? 0) - MAX_LINE / 4, line.length - MAX_LINE));
  const part = line.slice(start, start + MAX_LINE).replace(/\p{Surrogate}/gu, "");
  return `${start > 0 ? "…" : ""}${part}${start + MAX_LINE < line.length ? "…" : ""}`;
}
