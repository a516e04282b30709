// Delegation: a bounded job for a specialist, on a copy of the delegator's work.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { jobEnded } from "../../context/plan-signals";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { type Change, mergePuts } from "../../core/model/change";
import type { NewEvent } from "../../core/model/event";
import { assertRunning, byId, freeId, newSignal, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import type { Job } from "../../core/model/task";
import { changesWork } from "../../core/model/team";
import type { ClaimInput, DelegateInput } from "../../core/model/tools";
import { headline } from "../../core/text";
import { agentOf, depthOf, newSeat, type WorktreeOf } from "../../core/workflow/seats";
import { jobFailure } from "../../core/workflow/task-steps";
import { conform, faultInSchema } from "../../proof/json-schema";
import { removeTree } from "../../system/remove";
import { git } from "../../workspace/git";
import { commit, type Engine, runOf, type SeatTarget } from "../engine";
import { snapshotOf } from "../seats/worktree";
import { checkedOutput } from "./outputs";
import { seatsRetired } from "./tasks";

export async function delegate(engine: Engine, target: SeatTarget, input: DelegateInput): Promise<string> {
  const run = runOf(engine, target.runId);
  const seat = byId(run.seats, target.seat, "seat");
  const { delegates } = agentOf(run, seat);
  const wanted = input.to.trim().toLowerCase().replace(/[ _]/g, "-");
  const specialist = run.specialists.find(
    ({ name }) => delegates.includes(name) && name.toLowerCase().replaceAll("_", "-") === wanted,
  );
  if (!specialist)
    throw new Problem(`"${input.to}" is not on your list of specialists.`, `Use one of: ${delegates.join(", ")}.`);
  if (run.jobs.length >= LIMITS.tasks) throw new Problem(`A run has at most ${LIMITS.tasks} jobs.`, "Do it yourself.");
  const fault = input.schema && (await faultInSchema(input.schema));
  if (fault) throw new Problem(`\`schema\` is not a JSON Schema: ${fault}.`, "Correct it, or leave it out.");
  const given = specialist.input
    ? await conform(specialist.input, input.input, "input")
    : { value: input.input, faults: null };
  if (given.faults)
    throw new Problem(`${given.faults}.`, `Give an \`input\` that meets ${JSON.stringify(specialist.input)}.`);
  const schemas = [specialist.output, input.schema].filter((schema) => schema !== undefined);
  const { task: title, expected = [], tools = [], must = [], avoid: mustNot = [], context = "" } = input;
  const job = {
    ...{ title, expected, tools, must, mustNot, context, input: given.value },
    ...{ by: seat.id, specialist: specialist.name, depth: depthOf(run, seat) + 1, seat: null, result: null, at: now() },
    ...{ schema: schemas.length > 1 ? { allOf: schemas } : (schemas[0] ?? null), misses: 0 },
    commit: await snapshotOf(run, seat, "Work in progress"),
  };
  const after = await commit(engine, target, (latest) => {
    assertRunning(latest);
    const id = freeId("J", latest.jobs);
    const event: NewEvent = {
      type: "job.delegated",
      job: id,
      text: `${seat.id} delegates ${id} to ${specialist.name}: ${headline(title)}`,
    };
    return { event, put: { jobs: [{ id, ...job }] } };
  });
  const id = after.jobs.findLast(({ by }) => by === seat.id)?.id;
  return `Delegated as ${id}. Its result will come as a signal. Go on with what does not depend on it, or end your turn.`;
}

export function jobStarted(run: Run, job: Job, worktreeOf: WorktreeOf): Change {
  const seat = newSeat(run, { agent: job.specialist, job: job.id, from: job.commit }, worktreeOf);
  return {
    event: { type: "job.started", job: job.id, text: `${seat.id} starts the job ${job.id}` },
    put: { seats: [seat], jobs: [{ ...job, seat: seat.id }] },
  };
}

export function jobFailed(run: Run, job: Job): Change {
  return ended(
    run,
    job,
    { ok: false, text: jobFailure(run, byId(run.seats, `${job.seat}`, "seat")) ?? "", at: now() },
    null,
  );
}

export async function finishJob(engine: Engine, target: SeatTarget, input: ClaimInput): Promise<string> {
  const run = runOf(engine, target.runId);
  const seat = byId(run.seats, target.seat, "seat");
  const job = byId(run.jobs, `${seat.job}`, "job");
  const output = await checkedOutput(engine, target, job, input.output, (latest, misses, failure) =>
    failure
      ? ended(latest, { ...job, misses }, { ok: false, text: failure, at: now() }, null)
      : {
          event: { type: "output.refused", seat: seat.id, text: `The output of ${job.id} does not meet its schema` },
          put: { jobs: [{ ...job, misses }] },
        },
  );
  const patch = changesWork(seat.mode)
    ? await patchFor(engine, run, job, await snapshotOf(run, seat, input.summary))
    : null;
  const text = [input.summary, ...(input.evidence ?? []).map((entry) => `- ${entry}`)].join("\n");
  await commit(engine, target, (latest) =>
    byId(latest.jobs, job.id, "job").result ? null : ended(latest, job, { ok: true, text, output, at: now() }, patch),
  );
  return "Recorded. End your turn.";
}

/** Gives a file that the delegator may read; null if nothing has changed. */
async function patchFor(engine: Engine, run: Run, job: Job, made: string): Promise<string | null> {
  const patch = await git(run.repo, [
    "diff-tree",
    "-r",
    "-p",
    "--binary",
    "--no-ext-diff",
    "--no-textconv",
    job.commit,
    made,
  ]);
  if (!patch) return null;
  const file = join(engine.home.temp(run.id, job.by), `${job.id}.patch`);
  await removeTree(file);
  await writeFile(file, `${patch}\n`, { flag: "wx" });
  return file;
}

function ended(run: Run, open: Job, result: NonNullable<Job["result"]>, patch: string | null): Change {
  const job = { ...open, result };
  const text = `The job ${job.id} of ${job.specialist} ${result.ok ? "is done" : "has failed"}: ${headline(result.text)}`;
  return {
    event: { type: result.ok ? "job.done" : "job.failed", job: job.id, text },
    put: mergePuts(
      seatsRetired(
        run,
        run.seats.filter(({ id }) => id === job.seat),
      ),
      {
        jobs: [job],
        deliveries: [newSignal(job.by, text, jobEnded(job, patch))],
      },
    ),
  };
}
