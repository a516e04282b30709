// Forgetting the words of a private run's messages.
import { rm } from "node:fs/promises";
import { isSpentMessage, UNSTORED, withoutWords } from "../../core/workflow/privacy";
import { screenFile } from "../../terminals/client";
import { commit, type Engine, runOf } from "../engine";
import { hashOfJson } from "./definition";

export async function forgetWords(engine: Engine, runId: string): Promise<void> {
  const before = runOf(engine, runId);
  if (!before.messages.some((message) => isSpentMessage(before, message))) return;
  await commit(engine, { runId }, (run) => {
    const spent = run.messages.filter((message) => isSpentMessage(run, message));
    const messages = spent.map((each) => ({
      ...withoutWords(each),
      hash: hashOfJson([each.context, each.ask, each.blocker]),
    }));
    const deliveries = run.deliveries
      .filter(({ about }) => spent.some(({ id }) => id === about))
      .map((d) => ({ ...d, text: UNSTORED }));
    return {
      event: { type: "privacy.kept", text: "Only the hashes of delivered messages are kept" },
      put: { messages, deliveries },
    };
  });
  await engine.store.scrub();
}

/** A last screen shows the conversation, and a crash may have come between forgetting and scrubbing. */
export async function forgetTraces(engine: Engine, runId: string): Promise<void> {
  await engine.store.scrub();
  for (const { id } of runOf(engine, runId).seats)
    await rm(screenFile(engine.home, { runId, seat: id }), { force: true });
}
