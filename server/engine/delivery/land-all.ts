// Landing several runs, each as its own commit. A group that fails together is halved, until the run at fault stands alone.
import type { LandAllInput, LandedAll } from "../../core/api/landing";
import { assertHeadIs } from "../../core/model/items";
import { isReadyToLand } from "../../core/model/need";
import { plural } from "../../core/text";
import { commitMessage } from "../../report/commit-message";
import { planLanding, refOf } from "../../workspace/landing";
import { resolveCommit } from "../../workspace/repository";
import { commit, type Engine, exclusively, runOf } from "../engine";
import { allNeeds } from "../runs/lists";
import { landingOf, landRun } from "./landing";
import { type Candidate, type Failure, failureOf, type Patience, proveTogether } from "./together";

/** `device` is the paired device that asked. */
type Tally = {
  landed: string[];
  left: Map<string, Failure & { commit: string }>;
  device: string | undefined;
  patience: Patience;
};

export function landAll(engine: Engine, input: LandAllInput, device?: string): Promise<LandedAll> {
  return exclusively(engine, "land all", async () => {
    const ready = (await allNeeds(engine))
      .filter(isReadyToLand)
      .map(({ runId, commit: head }) => ({ run: runId, commit: head }));
    const chosen = [...new Map((input.runs ?? ready).map((each) => [runOf(engine, each.run).id, each.commit]))];
    const tally: Tally = { landed: [], left: new Map(), device, patience: { isSpent: false } };
    const targets = new Map<string, Candidate[]>();
    for (const [id, head] of chosen) {
      try {
        const candidate = await exclusively(engine, id, () => candidateOf(engine, id, head));
        const key = JSON.stringify([candidate.run.repo, candidate.landing.target]);
        targets.set(key, [...(targets.get(key) ?? []), candidate]);
      } catch (error) {
        tally.left.set(id, { ...failureOf(error), commit: head });
      }
    }
    for (const group of targets.values()) await landOnTarget(engine, group, tally);
    for (const [runId, leftBehind] of tally.left) {
      const event = {
        type: "run.not-landed",
        text: `Land all left the run. ${leftBehind.reasons[0]?.detail}`,
      } as const;
      await commit(engine, { runId }, ({ landed }) => (landed ? null : { event, facts: { leftBehind } }));
    }
    return { landed: tally.landed, left: [...tally.left].map(([run, { reasons }]) => ({ run, reasons })) };
  });
}

/** Whatever would refuse it is found first, since the runs beside it would be proved with work that does not land. */
async function candidateOf(engine: Engine, id: string, head: string): Promise<Candidate> {
  const run = runOf(engine, id);
  assertHeadIs(run, head);
  const landing = await landingOf(engine, run);
  await planLanding(landing);
  return { run, landing: { ...landing, scratch: engine.home.checkout(id, "together") } };
}

async function landOnTarget(engine: Engine, group: Candidate[], tally: Tally): Promise<void> {
  const before = tally.landed.length;
  await landGroup(engine, group, tally);
  // One of those that have landed since may have mended the target.
  const waiting = group.filter(({ run }) =>
    tally.left.get(run.id)?.reasons.some(({ code }) => code === "target-failing"),
  );
  if (waiting.length === 0 || tally.landed.length === before) return;
  for (const { run } of waiting) tally.left.delete(run.id);
  await landOnTarget(engine, waiting, tally);
}

async function landGroup(engine: Engine, group: Candidate[], tally: Tally): Promise<void> {
  const [first] = group;
  if (!first) return;
  const { repo, target } = first.landing;
  const leave = ({ run, landing }: Candidate, failure: Failure): void =>
    void tally.left.set(run.id, { ...failure, commit: landing.commit });
  const tip = await resolveCommit(repo, refOf(target));
  const text = `Proving the run on ${target}${group.length > 1 ? `, with ${plural(group.length - 1, "other run")}` : ""}`;
  for (const { run } of group)
    await commit(engine, { runId: run.id }, () => ({ event: { type: "run.landing", text } }));
  const proof = await proveTogether(engine, group, tip ?? first.landing.base, tally.patience).catch(failureOf);
  if (!Array.isArray(proof)) {
    if (group.length === 1) return leave(first, proof);
    const half = Math.ceil(group.length / 2);
    for (const part of [group.slice(0, half), group.slice(half)]) await landGroup(engine, part, tally);
    return;
  }
  for (const [index, candidate] of group.entries()) {
    const { run, landing } = candidate;
    const input = { commit: landing.commit, message: commitMessage(run) };
    const refusal = await landRun(engine, { runId: run.id, device: tally.device }, input, proof[index]).catch(
      failureOf,
    );
    if (!refusal) tally.landed.push(run.id);
    else {
      leave(candidate, refusal);
      // Those after it were proved with its work.
      return landGroup(engine, group.slice(index + 1), tally);
    }
  }
}
