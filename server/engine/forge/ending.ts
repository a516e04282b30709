// A pull request that has been merged or closed.

import { messageOf } from "../../core/errors";
import type { Change } from "../../core/model/change";
import { now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { hasUnpushedFollowUp, isMerged } from "../../core/workflow/publishing";
import { writeReport } from "../delivery/report";
import { commit, type Engine, runOf } from "../engine";
import { freeDisk } from "../runs/disk";
import { recordRunClosed } from "../runs/ending";
import { noted, withPublishing } from "./records";

/** Work that Muster began for the pull request stops with it. What the owner asked for goes on. */
export function pullRequestEnded(run: Run, state: "merged" | "closed"): Change | null {
  if (!run.pullRequest) return null;
  const text = `The pull request was ${state}`;
  return {
    event: { type: `forge.${state}`, text },
    facts: {
      pullRequest: { ...run.pullRequest, state },
      ...withPublishing(run, { due: false, round: null, waiting: null, fault: null, saw: noted(text) }),
      ...(!run.endedAt && !hasUnpushedFollowUp(run) && { endedAt: now(), stopped: true }),
    },
  };
}

export async function recordEnd(engine: Engine, runId: string, state: "merged" | "closed"): Promise<void> {
  if (!(await commit(engine, { runId }, (run) => pullRequestEnded(run, state))).endedAt) return;
  await recordRunClosed(engine, runId);
  await writeReport(engine, runId);
  if (!isMerged(runOf(engine, runId))) return;
  await freeDisk(engine, runId).catch((error: unknown) => {
    const text = `The worktrees are kept until the run is archived. ${messageOf(error)}`;
    return commit(engine, { runId }, () => ({ event: { type: "run.kept", text } }));
  });
}
