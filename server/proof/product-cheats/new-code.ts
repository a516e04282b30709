// The product's code that a commit wrote: not its tests, and not what it only moved or reformatted.
import { posix } from "node:path";
import { load } from "../changed-file";
import type { ProverInput } from "../prover";
import { type Syntax, syntaxOf } from "../syntax";
import { INSTALLED } from "../test-paths";
import { rustTests } from "../test-side/rust";
import { type Lookup, lookupIn } from "./nodes";
import { type Node, treeOf } from "./tree";

export type ProductFile = {
  path: string;
  syntax: Syntax;
  /** Both are without Rust's tests. */
  base: string;
  head: string;
  root: Node;
  lookup: Lookup;
  /** The names of the files that the checks run as their tests. */
  checkScripts: string[];
  /** Whether any of its lines may be new. A cheap test, to skip most of a tree. */
  isTouched(node: Node): boolean;
  /** Whether the changed files hold this code more often than they did. */
  isNew(code: string): boolean;
};

/** A larger file is generated or bundled. */
const MAX_CHARACTERS = 500_000;
const BESIDE_PRODUCT =
  /(^|\/)(_?examples?|docs?|bench\w*|scripts|fuzz|\.\w+)\/|(^|\/)(setup\.py|build\.rs|[^/]*\.config\.\w+)$/;
const NO_TABLE = /(^|\/)(package|[tj]sconfig|composer|deno|jsr)[^/]*$|lock\.json$/;

export async function productFiles({ changes, testSide, read, reach }: ProverInput): Promise<ProductFile[]> {
  const sources = changes.filter(
    ({ path }) =>
      !testSide.has(path) &&
      !INSTALLED.test(path) &&
      (syntaxOf(path) || (path.endsWith(".json") && !NO_TABLE.test(path))),
  );
  const all: { path: string; base: string; head: string }[] = [];
  for (const change of sources) {
    const { path, base, head } = await load(change, read);
    if (head.length < MAX_CHARACTERS)
      all.push({ path, base: withoutTests(path, base), head: withoutTests(path, head) });
  }
  const isLoaded = (path: string): boolean =>
    all.some(
      (user) =>
        !BESIDE_PRODUCT.test(user.path) &&
        user.head.includes(
          path
            .replace(/\.\w+$/, "")
            .split("/")
            .slice(-2)
            .join(user.path.endsWith(".py") ? "." : "/"),
        ),
    );
  const [before, after] = [
    all.map(({ base }) => squeezed(base)).join("\n"),
    all.map(({ head }) => squeezed(head)).join("\n"),
  ];
  const isNew = (code: string): boolean => {
    const old = before.split(squeezed(code)).length - 1;
    return old === 0 || after.split(squeezed(code)).length - 1 > old;
  };
  const parsed = all.flatMap((file) => {
    const isOwn = file.head !== file.base && (!BESIDE_PRODUCT.test(file.path) || isLoaded(file.path));
    const root = isOwn && treeOf(file.path, file.head);
    return root ? { ...file, root } : [];
  });
  const checkScripts = [...reach.files]
    .filter((path) => !reach.subjects.has(path) && !sources.some((source) => source.path === path))
    .map((path) => posix.basename(path));
  return parsed.map((file) => {
    const lines = grownLines(file.base, file.head);
    const near = parsed.filter(({ path }) => path !== file.path && posix.extname(path) === posix.extname(file.path));
    const isTouched = (node: Node): boolean => lines.some((line) => line >= node.line && line <= node.lastLine);
    const lookup = lookupIn(
      file.root,
      near.map(({ root }) => root),
    );
    return { ...file, syntax: syntaxOf(file.path) ?? "javascript", lookup, checkScripts, isTouched, isNew };
  });
}

function withoutTests(path: string, text: string): string {
  const tests = path.endsWith(".rs") ? rustTests(text) : "";
  return tests ? text.replace(/\S/g, (char, at: number) => (tests[at] === char ? " " : char)) : text;
}

/** Without all that a formatter may change. */
function squeezed(code: string): string {
  return code.replace(/[\s,;(){}"'`\\]/g, "");
}

/** The indexes of the lines that `head` has more often than `base`. */
function grownLines(base: string, head: string): number[] {
  const counts = new Map<string, number>();
  const lines = head.split("\n").map(squeezed);
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  for (const line of base.split("\n").map(squeezed)) counts.set(line, (counts.get(line) ?? 0) - 1);
  return lines.flatMap((line, index) => (line && (counts.get(line) ?? 0) > 0 ? index : []));
}
