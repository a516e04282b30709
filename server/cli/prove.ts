// `muster prove`: prove any commit against its base, with no agent, server or model.

import { loadProject, projectAt } from "../config/project/project-file";
import { Problem } from "../core/errors";
import type { Check } from "../core/model/evidence";
import { newId, now } from "../core/model/items";
import { baseTestLines, describeCheck } from "../core/proof/check-text";
import { findingText, standingOf, worded } from "../core/proof/finding-text";
import { findingsOn } from "../core/proof/findings";
import { describeMutation, mutationLines, mutationOf } from "../core/proof/mutation";
import { isMet, latestCheck } from "../core/proof/standing";
import { plain, plural, short } from "../core/text";
import { type Proof, proveCommit, withAcceptedRules } from "../engine/checks/proving";
import { openHome } from "../system/home";
import { mutationCap, secondsIn } from "../system/mutation-cap";
import { git, orNull } from "../workspace/git";
import { filesAt, openRepository, resolveCommit } from "../workspace/repository";
import { probeSandbox } from "../workspace/sandbox/probe";
import { assertToolchains } from "../workspace/toolchains";
import { assertCopyable } from "../workspace/worktrees";

export type ProveFlags = { base: string; commit: string; json?: boolean; mutationSeconds?: string };

/** Gives the exit code. */
export async function prove(dir: string, flags: ProveFlags): Promise<number> {
  // An unset variable in a CI job would otherwise compare HEAD with itself, which always holds if its checks pass.
  if (!flags.base.trim())
    throw new Problem("--base is empty.", "Name the branch, tag or commit that the work started from.");
  const seconds = flags.mutationSeconds === undefined ? null : secondsIn(flags.mutationSeconds, "--mutation-seconds");
  const cap = seconds ?? mutationCap();
  const { root: repo, folder, commit: tip } = await openRepository(dir, flags.base);
  const commit = flags.commit.startsWith("-") ? null : await resolveCommit(repo, flags.commit);
  if (!commit || !/^\w+$/.test(commit))
    throw new Problem(
      `The commit "${flags.commit}" is no branch, tag or commit of ${repo}.`,
      "Check its spelling, or run `git fetch`.",
    );
  // What the base's branch has gained since the work left it is not the work's doing.
  const base = await git(repo, ["merge-base", tip, commit]).catch(orNull);
  if (!base)
    throw new Problem(
      `${flags.base} and ${flags.commit} have no commit in common.`,
      "Name the branch that the work started from. In a shallow clone, run `git fetch --unshallow` first.",
    );
  const files = await filesAt(repo, base);
  // A project file that no commit has is the owner's own, as it is for a run.
  const isCommitted = async (at: string): Promise<boolean> =>
    (await filesAt(repo, at)).paths.some((path) => path.endsWith(".muster/muster.yaml"));
  const isOwn = !(await isCommitted(base)) && !(await isCommitted(commit)) && !(await isCommitted("HEAD"));
  const stated = isOwn ? (await loadProject(repo, folder, files)).project : await projectAt(files, folder);
  const home = openHome();
  const project = withAcceptedRules(home, repo, stated);
  if (project !== stated)
    console.error(
      "The project's policy allows more than the defaults, which counts only after `muster policy accept`.",
    );
  await assertCopyable(repo, project.copy);
  await assertToolchains(repo, base, project);

  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  const sandbox = await probeSandbox();
  if (!sandbox.kind) console.error("The checks run with no sandbox.");
  const asked = seconds === null ? project : { ...project, mutation: { ...project.mutation, seconds } };
  const run = { id: `prove-${newId()}`, repo, folder, base, project: asked, sandbox, factory: null, startedAt: now() };
  const result = resultOf(await proveCommit(home, run, commit, stop.signal, { onCheck: showStart, mutationCap: cap }));
  console.log(flags.json ? JSON.stringify({ ...result.value, base, commit }) : plain(result.text));
  return result.value.holds ? 0 : 1;
}

function showStart({ status, kind, name, claim, commit }: Check): void {
  if (status !== "running" || kind === "setup") return;
  if (kind === "mutation") return void console.error("Running the tests on mutants of the changed lines…");
  const where = kind === "base-tests" ? "with the base's tests" : `on ${claim ? "" : "the base, "}${short(commit)}`;
  console.error(plain(`Running the check "${name}" ${where}…`));
}

function resultOf({ evidence, claim, outputs }: Proof): { value: { holds: boolean }; text: string } {
  const checks = evidence.project.checks.map(({ name, command }) => {
    const check = latestCheck(evidence, claim.id, name);
    const met = !check || isMet(evidence, check);
    return {
      ...{
        name,
        command,
        met,
        status: check?.status ?? "not-needed",
        tests: check?.tests ?? null,
        failures: check?.failures ?? [],
      },
      result: check ? describeCheck(check, evidence) : "was not needed: its paths are untouched",
      output: (!met && check && outputs.get(check.id)) || "",
    };
  });
  const found = findingsOn(evidence, claim).map((finding) => worded(finding));
  const [failed, open] = [
    checks.filter(({ met }) => !met).length,
    found.filter(({ needs }) => needs !== "nobody").length,
  ];
  const faults = [
    checks.length === 0 && "the base has no check. Name one under `checks` in .muster/muster.yaml",
    failed > 0 && `${plural(failed, "check")} did not pass`,
    open > 0 && `${plural(open, "finding")} ${open === 1 ? "needs" : "need"} a ruling`,
  ].filter(Boolean);
  const findings = found.map(({ path, detail, ...rest }) => ({ ...rest, file: path, summary: detail }));
  const lines = [
    ...checks.flatMap(({ name, result, output }) => [`The check "${name}" ${result}.`, output.trim()]),
    ...baseTestLines(evidence, claim),
    ...mutationLines(evidence, claim),
    ...found.map(
      (finding) =>
        `\n${standingOf(finding)}${finding.path && finding.line ? `, at ${finding.path}:${finding.line}` : ""}:\n  ${findingText(finding)}`,
    ),
    `\n${short(claim.commit)} ${faults.length === 0 ? "holds: the checks pass, and no finding needs a ruling" : `does not hold: ${faults.join(", and ")}`}.`,
  ];
  const mutated = mutationOf(evidence, claim);
  const { total = 0, noticed = 0, survivors = [] } = mutated?.mutation ?? {};
  const mutants = mutated && {
    total,
    tried: noticed + survivors.length,
    survived: survivors.length,
    result: describeMutation(mutated),
  };
  const value = { holds: faults.length === 0, checks, findings, mutants: mutants ?? null };
  return { value, text: lines.filter(Boolean).join("\n") };
}
