// A short overview of a project at one commit: its layout, commands and conventions, each line with its sources.

import { posix } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { commandsOf, type Project } from "../../core/model/project";
import { headline, plain } from "../../core/text";
import { mask } from "../../policy/secrets";
import { isGenerated, privateMatcher } from "../../policy/source-paths";
import { sha256 } from "../../system/hash";
import { tomlValue } from "../../system/toml";
import { fields, git } from "../../workspace/git";
import { readFileAt } from "../../workspace/repository";
import { commitStyle, type Fact, languages, layout, testLayout } from "./overview-facts";

export type Overview = { text: string; sources: string[] };

const INSTRUCTIONS =
  /^(AGENTS\.md|CLAUDE\.md|GEMINI\.md|\.cursorrules|\.github\/copilot-instructions\.md|(\.github\/|docs\/)?(CONTRIBUTING|DEVELOPERS|ARCHITECTURE|STYLE(GUIDE)?)(\.(md|rst|txt))?|README(\.(md|rst|txt))?)$/i;

/** A formatter or linter is known by its own settings file, or by what a manifest says, which in TOML is one of `tables`. */
const TOOLS: { name: string; file: RegExp; mention?: RegExp; tables?: string[] }[] = [
  { name: "Biome", file: /^biome\.jsonc?$/, mention: /"@biomejs\/biome"/ },
  { name: "Prettier", file: /^(\.prettierrc(\.\w+)?|prettier\.config\.\w+)$/, mention: /"prettier"\s*:/ },
  { name: "ESLint", file: /^(\.eslintrc(\.\w+)?|eslint\.config\.\w+)$/, mention: /"eslint"\s*:/ },
  { name: "Ruff", file: /^\.?ruff\.toml$/, tables: ["tool.ruff"] },
  { name: "Black", file: /^\.black$/, tables: ["tool.black"] },
  { name: "Flake8", file: /^\.flake8$/, mention: /^\[flake8\]/m },
  { name: "mypy", file: /^\.?mypy\.ini$/, mention: /^\[mypy\]/m, tables: ["tool.mypy"] },
  { name: "gofmt", file: /^go\.mod$/ },
  { name: "golangci-lint", file: /^\.golangci\.\w+$/ },
  { name: "rustfmt", file: /^(\.?rustfmt|Cargo)\.toml$/ },
  { name: "Clippy", file: /^\.?clippy\.toml$/, tables: ["lints.clippy", "workspace.lints.clippy"] },
  { name: "RuboCop", file: /^\.rubocop\.yml$/ },
  { name: "clang-format", file: /^\.clang-format$/ },
  { name: "EditorConfig", file: /^\.editorconfig$/ },
];
const MANIFEST = /^(package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml)$/;

/** About 450 tokens, since paths and commands take more of them than prose does. */
const MAX_LENGTH = 1500;
const MAX_COMMANDS = 5;
/** Paths that are looked at before other work gets a turn. */
const PAGE = 5000;
/** Many more than the runs that are live at one time. */
const MAX_KEPT = 200;

/** By what was asked, which spares a repeat call all work, and by the digest of the sources. */
const kept = new Map<string, Promise<Overview>>();

function once(inputs: unknown, make: () => Promise<Overview>): Promise<Overview> {
  const digest = sha256(JSON.stringify(inputs));
  const known = kept.get(digest);
  if (known) return known;
  const made = make();
  kept.set(digest, made);
  made.catch(() => kept.delete(digest));
  if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value ?? "");
  return made;
}

/** `commit` is a commit's id. The text holds the project's own words, unescaped; it is empty if nothing is known. */
export function overviewOf(repo: string, commit: string, folder: string, project: Project): Promise<Overview> {
  return once([repo, commit, folder, project], async () => {
    const [tree, log] = await Promise.all([
      git(repo, ["ls-tree", "-r", "-z", commit]),
      git(repo, ["log", "-z", "-50", "--no-merges", "--format=%s", commit, "--"]),
    ]);
    const isPrivate = privateMatcher(repo, project);
    const prefix = folder ? `${folder}/` : "";
    const local = (path: string): string => (path.startsWith(prefix) ? path.slice(prefix.length) : path);
    const files: { blob: string; path: string }[] = [];
    for (const [count, entry] of fields(tree).entries()) {
      const [blob, path] = [entry.slice(0, entry.indexOf("\t")), entry.slice(entry.indexOf("\t") + 1)];
      if (!isGenerated(local(path)) && !isPrivate(path)) files.push({ blob, path });
      if (count % PAGE === PAGE - 1) await nextTurn();
    }
    const own = files.filter(({ path }) => path.startsWith(prefix)).map(({ path }) => local(path));
    const guides = files.map(({ path }) => path).filter((path) => INSTRUCTIONS.test(local(path)));
    const settings = files.filter(({ path }) => isSettings(local(path)));
    const folders = layout(own);
    const facts: Fact[] = [
      languages(own),
      { label: "Instructions", text: guides.length > 0 ? "read before you change things" : "", sources: guides },
      ...commands(project, isPrivate),
      testLayout(own),
      commitStyle(fields(log)),
      { ...folders, label: folder ? `Folders in ${prefix}` : folders.label },
    ];
    return once([facts, settings], async () => {
      const paths = settings.map(({ path }) => path);
      return render(facts.toSpliced(2, 0, await tools(repo, commit, paths)));
    });
  });
}

function isSettings(name: string): boolean {
  return !name.includes("/") && (MANIFEST.test(name) || TOOLS.some(({ file }) => file.test(name)));
}

async function tools(repo: string, commit: string, paths: string[]): Promise<Fact> {
  const manifests = await Promise.all(
    paths
      .filter((path) => MANIFEST.test(posix.basename(path)))
      .map(async (path) => ({ path, text: (await readFileAt(repo, commit, path)) ?? "" })),
  );
  const found = TOOLS.flatMap(({ name, file, mention, tables = [] }) => {
    const names = ({ path, text }: { path: string; text: string }) =>
      path.endsWith(".toml") ? tables.some((table) => tomlValue(text, table)) : mention?.test(text);
    const source = paths.find((path) => file.test(posix.basename(path))) ?? manifests.find(names)?.path;
    return source ? [{ name, source }] : [];
  });
  const text = found.map(({ name }) => name).join(", ");
  return { label: "Format and lint", text, sources: [...new Set(found.map(({ source }) => source))] };
}

function commands(project: Project, isPrivate: (path: string) => boolean): Fact[] {
  return commandsOf(project)
    .filter(({ command, folder }) => {
      const words = [".", ...command.split(/[\s"'=;&|<>()]+/)];
      return !words.some((word) => word && (isPrivate(word) || isPrivate(posix.join(folder, word))));
    })
    .slice(0, MAX_COMMANDS)
    .map(({ name, command, folder }) => ({
      label: headline(name, 50),
      text: `\`${headline(mask(command), 100)}${command.includes("\n") ? " …" : ""}\`${folder && ` in ${folder}/`}`,
      sources: ["the run's settings"],
    }));
}

/** A line that does not fit is left out whole. */
function render(facts: Fact[]): Overview {
  const lines: string[] = [];
  const cited = new Set<string>();
  for (const { label, text, sources } of facts) {
    const line = plain(`- ${label}: ${text} [${sources.join(", ")}]`);
    if (!text || [...lines, line].join("\n").length > MAX_LENGTH) continue;
    lines.push(line);
    for (const source of sources) cited.add(source);
  }
  return { text: lines.join("\n"), sources: [...cited] };
}
