// What a project's file names and commit subjects say about it. No fact holds a count, so ordinary work changes none.
import { posix } from "node:path";

/** `sources` are paths, or the git command that shows it. */
export type Fact = { label: string; text: string; sources: string[] };

const LANGUAGES: Record<string, string> = {
  TypeScript: "ts tsx mts cts",
  JavaScript: "js jsx mjs cjs",
  Python: "py",
  Go: "go",
  Rust: "rs",
  Java: "java",
  Kotlin: "kt",
  Swift: "swift",
  Ruby: "rb",
  PHP: "php",
  C: "c",
  "C++": "cc cpp cxx hpp",
  "C#": "cs",
  Elixir: "ex exs",
  Scala: "scala",
  Dart: "dart",
  Vue: "vue",
  Svelte: "svelte",
  Shell: "sh bash",
};
const LANGUAGE_OF = new Map(
  Object.entries(LANGUAGES).flatMap(([name, endings]) => endings.split(" ").map((ending) => [`.${ending}`, name])),
);

const TEST_NAME = /(\.(test|spec)|_(test|spec)|Tests?)\.\w+$|^test_/;
const TEST_FOLDER = /^(.*?\/)??(tests?|spec|e2e|__tests__)\//;

const FILES = "git ls-files";
const MAX_FOLDERS = 12;
const MAX_INNER = 6;

/** Those that make up at least `share` of the values, the commonest `most` of them, in the order of the alphabet. */
function commonest(values: string[], most: number, share = 0): string[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count >= values.length * share)
    .sort(([a, inA], [b, inB]) => inB - inA || (a < b ? -1 : 1))
    .slice(0, most)
    .map(([value]) => value)
    .sort();
}

/** A name that could pose as more than a name is left out. */
function isPlain(name: string): boolean {
  return /^[\p{L}\p{N}_@][\p{L}\p{N}_@.+/ -]{0,39}$/u.test(name);
}

function foldersIn(paths: string[], prefix: string): string[] {
  return paths.flatMap((path) => {
    const end = path.startsWith(prefix) ? path.indexOf("/", prefix.length) : -1;
    return end < 0 || path[prefix.length] === "." ? [] : [path.slice(prefix.length, end + 1)];
  });
}

export function layout(paths: string[]): Fact {
  const folders = foldersIn(paths, "");
  const large = commonest(folders, 2, 0.25);
  const listed = (all: string[], most: number, show: (name: string) => string): string => {
    const shown = commonest(all, most).filter(isPlain);
    return [...shown.map(show), ...(new Set(all).size > shown.length ? ["…"] : [])].join(", ");
  };
  const text = listed(folders, MAX_FOLDERS, (name) => {
    const inner = large.includes(name) && listed(foldersIn(paths, name), MAX_INNER, (each) => each);
    return inner ? `${name} (${inner})` : name;
  });
  return { label: "Folders", text, sources: [FILES] };
}

export function languages(paths: string[]): Fact {
  const names = paths.flatMap((path) => LANGUAGE_OF.get(posix.extname(path)) ?? []);
  return { label: "Languages", text: commonest(names, 3, 0.1).join(", "), sources: [FILES] };
}

export function testLayout(paths: string[]): Fact {
  const places = paths.flatMap((path) => {
    if (!LANGUAGE_OF.has(posix.extname(path))) return [];
    const folder = TEST_FOLDER.exec(path)?.[2];
    const mark = TEST_NAME.exec(posix.basename(path))?.[0];
    const name = mark && (mark === "test_" ? `test_*${posix.extname(path)}` : `*${mark}`);
    if (folder) return [`${name ?? "files"} in ${folder}/`];
    return name ? [`${name} beside the code`] : [];
  });
  return { label: "Tests", text: commonest(places, 3, 0.1).join(", "), sources: [FILES] };
}

export function commitStyle(subjects: string[]): Fact {
  const styles: [string, RegExp][] = [
    ["Conventional Commits, as in `fix: …`", /^(feat|fix|chore|docs|refactor|test|build|ci|perf|style)(\(.+\))?!?: /],
    ["the area first, as in `parser: …`", /^[\w./-]+: /],
    ["a capitalised subject with no prefix", /^\p{Lu}[^\s:]* /u],
  ];
  const usual = styles.find(([, shape]) => subjects.filter((each) => shape.test(each)).length > subjects.length * 0.6);
  return { label: "Commits", text: usual && subjects.length >= 3 ? usual[0] : "", sources: ["git log"] };
}
