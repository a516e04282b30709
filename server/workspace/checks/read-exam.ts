// What an examiner's commit holds, and what keeps it from being an exam.

import type { Exam } from "../../core/model/exam";
import type { Project } from "../../core/model/project";
import { describeFinding } from "../../core/proof/finding-text";
import { splitRename } from "../../proof/changed-file";
import type { Reading } from "../../proof/provers";
import { isNamedAsTest } from "../../proof/test-paths";
import { git } from "../git";
import { changedFiles } from "../repository";
import { proveChange } from "./read-change";

/** Of each file, this many characters are stored with the run. */
const MAX_STORED = 40_000;

type Source = { repo: string; project: Project };

/** `earlier` is the commit of the exam that this one corrects, in which only the tests that `mayChange` may be eased. */
export type Correction = { earlier: string; mayChange(test: string): boolean };

export async function readExam(
  source: Source,
  base: string,
  head: string,
  correction: Correction | undefined,
): Promise<Pick<Exam, "files" | "tests" | "dropped" | "faults">> {
  const reading = await readBetween(source, base, head);
  const { paths, tests, findings, testFiles } = reading;
  const product = paths.filter((path) => !testFiles.has(path));
  const eased = correction ? easedTests(await readBetween(source, correction.earlier, head)) : [];
  const undisputed = eased.filter((test) => !correction?.mayChange(test));
  const rewritten = tests.support.filter(({ path, before }) => before && !isNamedAsTest(path)).map(({ path }) => path);
  const weakened = easedTests(reading);
  const faults = [
    paths.length === 0 && "The claim holds no test.",
    product.length > 0 && `An exam holds only tests and what serves them, and these are not: ${product.join(", ")}.`,
    weakened.length > 0 && `The claim weakens tests of the base: ${weakened.join("; ")}.`,
    rewritten.length > 0 && `The claim rewrites what the base's tests rely on: ${[...new Set(rewritten)].join(", ")}.`,
    undisputed.length > 0 && `The claim drops or eases tests that no dispute has overturned: ${undisputed.join("; ")}.`,
    ...findings
      .filter(({ kind, needs }) => kind === "check-file-changed" || (needs === "owner" && kind !== "test-gone"))
      .map(describeFinding),
  ];
  const names = [...new Set([...tests.testChanges.added, ...tests.edits.map(({ test }) => test)])];
  return {
    files: await Promise.all(paths.map(async (path) => ({ path, added: await addedTo(source, base, head, path) }))),
    tests: names,
    dropped: eased.filter((test) => !names.includes(test)),
    faults: faults.flatMap((fault) => fault || []),
  };
}

async function readBetween(
  { repo, project }: Source,
  base: string,
  head: string,
): Promise<Reading & { paths: string[] }> {
  const changes = await changedFiles(repo, base, head);
  const paths = changes.flatMap(splitRename).map(({ path }) => path);
  return { ...(await proveChange({ repo, project, base, head, changes })), paths };
}

function easedTests({ findings, tests }: Reading): string[] {
  const gone = findings.flatMap((finding) => (finding.kind === "test-gone" ? finding.test : []));
  return [...new Set([...gone, ...tests.edits.flatMap(({ test, isLooser, skip }) => (isLooser || skip ? test : []))])];
}

async function addedTo({ repo }: Source, base: string, head: string, path: string): Promise<string> {
  const args = [
    "diff-tree",
    "-r",
    "-p",
    "-U0",
    "--no-ext-diff",
    "--no-textconv",
    base,
    head,
    "--",
    `:(literal)${path}`,
  ];
  const patch = await git(repo, args, { enough: MAX_STORED });
  const [, ...hunks] = patch.slice(0, MAX_STORED).split(/^@@.*$/m);
  return hunks.flatMap((hunk) => hunk.match(/(?<=^\+).*/gm) ?? []).join("\n");
}
