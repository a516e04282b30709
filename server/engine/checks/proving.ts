// Proving one commit with no server and no store: its checks, the base's tests on its code, and the findings on it.

import type { Check, Claim } from "../../core/model/evidence";
import { newCheck, newClaim, queueChecks, repeatedCheck } from "../../core/model/items";
import type { Project } from "../../core/model/project";
import { loosenings, withoutLoosenings } from "../../core/model/rules";
import { MUSTER } from "../../core/model/team";
import { dueBaseTests } from "../../core/proof/base-tests";
import { checksOf } from "../../core/proof/claim-state";
import { type Evidence, isMet, isPending } from "../../core/proof/standing";
import { rulesFingerprint } from "../../policy/remember";
import { peekAccepted } from "../../store/peek";
import type { Home } from "../../system/home";
import { removeTree } from "../../system/remove";
import { checkCommit } from "../../workspace/checks/check-commit";
import { readCheckOutput } from "../../workspace/checks/logs";
import { neededChecks } from "../../workspace/checks/needed";
import { readCommit } from "../../workspace/checks/read-commit";
import { parentOf } from "../../workspace/checks/setup";
import { createSlots, type Slots } from "../../workspace/checks/slots";
import { mutateClaim, mutationToRun } from "../../workspace/mutation/mutate-claim";
import { changedFiles } from "../../workspace/repository";
import type { WorkspaceRun } from "../../workspace/run-place";
import { fetchSubmodules } from "../../workspace/submodules";
import { nextBatch } from "./lanes";
import { mayBeFlaky } from "./saving";

/** `outputs` has the end of what each check that did not pass has printed, by its id. */
export type Proof = { evidence: Evidence; claim: Claim; outputs: Map<string, string> };

type Extras = {
  /** Hears of each check as it starts and ends. */
  onCheck?: (check: Check) => void;
  /** Tasks' Verify commands, to run on the commit too. */
  verifies?: Pick<Check, "name" | "command">[];
  /** Mutants are tried only if this is given, and is not 0. */
  mutationCap?: number | null;
  /** For work whose findings are settled: only the checks run, and on the base only those that fail. */
  onlyChecks?: boolean;
  slots?: Slots;
  /** Offered each batch first. Gives false if what is left of it is to run on this machine. */
  elsewhere?: Elsewhere;
};

/** `checks` gives all of them as they now stand. */
export type Elsewhere = (
  batch: Check[],
  record: { checks(): Check[]; save(check: Check): Promise<Check> },
) => Promise<boolean>;

const OUTPUT_BYTES = 4000;

/** The checks run as they do in a run, with its retries and excused tests. */
export async function proveCommit(
  home: Home,
  run: WorkspaceRun,
  commit: string,
  signal: AbortSignal,
  { onCheck, verifies = [], mutationCap = 0, onlyChecks = false, slots = createSlots(), elsewhere }: Extras,
): Promise<Proof> {
  const { repo, base, project } = run;
  const read = onlyChecks ? {} : await readCommit(run, base, commit, await changedFiles(repo, base, commit));
  const claim = newClaim({ seat: MUSTER, task: "", scope: "run", commit, summary: "", ...read });
  const needed = await neededChecks(run, commit);
  const specs = project.checks.filter(({ name }) => needed.includes(name));
  let evidence = {
    project,
    claims: [claim],
    checks: [
      ...queueChecks(onlyChecks ? [] : specs, base, null),
      ...queueChecks(specs, commit, claim.id),
      ...verifies.map(({ name, command }) => newCheck({ kind: "verify", name, command, commit, claim: claim.id })),
    ],
  };

  async function save(check: Check): Promise<Check> {
    onCheck?.(check);
    if (check.kind === "setup") return check;
    const again = check.claim && mayBeFlaky(evidence, check) ? [repeatedCheck(check)] : [];
    const hasFailed = check.claim && !isPending(check) && check.status !== "passed" && again.length === 0;
    const onBase =
      onlyChecks && hasFailed
        ? queueChecks(
            specs.filter(({ name }) => name === check.name),
            base,
            null,
          )
        : [];
    const next = [...again, ...onBase, ...(check.claim ? dueBaseTests(evidence, claim, check) : [])];
    evidence = {
      ...evidence,
      checks: [...evidence.checks.map((each) => (each.id === check.id ? check : each)), ...next],
    };
    return check;
  }

  try {
    for (const at of new Set([base, commit])) await fetchSubmodules(parentOf(home, repo, base), at);
    const runner = { home, slots, save };
    while (evidence.checks.some(isPending)) {
      if (await elsewhere?.(nextBatch(evidence), { checks: () => evidence.checks, save })) continue;
      await checkCommit(runner, run, nextBatch(evidence), signal);
    }
    if (
      mutationCap !== 0 &&
      project.mutation?.seconds !== 0 &&
      checksOf(evidence, claim).every((check) => isMet(evidence, check))
    ) {
      const saveMutation = async (check: Check): Promise<void> => {
        if (!evidence.checks.some(({ id }) => id === check.id)) onCheck?.(check);
        evidence = { ...evidence, checks: [...evidence.checks.filter(({ id }) => id !== check.id), check] };
      };
      await mutateClaim(
        { home, cap: mutationCap, save: saveMutation, whenFree: (work) => work(signal) },
        run,
        mutationToRun(evidence, claim, base),
        signal,
      );
    }
    const outputs = new Map<string, string>();
    for (const check of evidence.checks.filter(({ status }) => status !== "passed"))
      outputs.set(check.id, await readCheckOutput(home, run, check, OUTPUT_BYTES));
    return { evidence, claim, outputs };
  } finally {
    for (const folder of [home.work(run.id), home.report(run.id)]) await removeTree(folder);
  }
}

/** A commit or a report may come from anyone, so it loosens no rule that this machine's owner has not accepted. */
export function withAcceptedRules(home: Home, repo: string, project: Project): Project {
  const isAccepted =
    loosenings(project.policy).length === 0 || peekAccepted(home.root, repo, rulesFingerprint(project.policy));
  return isAccepted ? project : { ...project, policy: withoutLoosenings(project.policy) };
}
