// A round: the team takes up what is new on the pull request, and Muster answers once the result is proved and pushed.

import { askedIn, roundText } from "../../context/forge-words";
import type { Topic } from "../../core/model/forge";
import { newId, now } from "../../core/model/items";
import type { Run } from "../../core/model/run";
import { headCommit } from "../../core/proof/head";
import { ships } from "../../core/proof/ship-gate";
import { headline, plural } from "../../core/text";
import { roundsAllowed } from "../../core/workflow/publishing";
import { nullOn } from "../../forges/api";
import type { Forge } from "../../forges/forge";
import { keyOf, marked } from "../../forges/voices";
import { maskKnown } from "../../policy/secrets";
import { roundAnswer } from "../../report/forge-answers";
import { secretsOf } from "../../workspace/sandbox/confine";
import { type Incoming, mergeIn } from "../delivery/updating";
import { type Engine, runOf } from "../engine";
import { followUpRun } from "../runs/follow-up";
import type { News } from "./news";
import { noted, publishingOf, recordOnForge, withPublishing } from "./records";
import { hasRoom } from "./room";

/** Comments and failures, or else a conflict with what is `incoming`. */
export type RoundWork = { news: News[] } | { incoming: Incoming };

/** The rest waits for the next round, so that each point keeps room for its text. */
const MAX_NEWS = 25;

/** All work that a forge gives to a team starts here. If it returns without starting any, the next look finds the same work. */
export async function startRound(engine: Engine, runId: string, work: RoundWork): Promise<void> {
  const run = runOf(engine, runId);
  const { rounds, waiting } = publishingOf(run);
  const news = "news" in work ? work.news.slice(0, MAX_NEWS) : [];
  const topics: Topic[] =
    "news" in work
      ? news.map(({ title, thread }) => ({ title, thread }))
      : [{ title: `It conflicts with ${work.incoming.name}` }];
  const titles = topics.map(({ title }) => title);
  if (rounds >= roundsAllowed(publishingOf(run))) {
    if (waiting?.titles.join() === titles.join()) return;
    const text = `The pull request has used up its ${plural(rounds, "round")}`;
    return void (await recordOnForge(
      engine,
      runId,
      { type: "forge.waiting", text },
      { waiting: { titles, at: waiting?.at ?? now() } },
    ));
  }
  if (!(await hasRoom(engine, runId))) return;
  const facts = (latest: Run) =>
    withPublishing(latest, {
      ...{ rounds: rounds + 1, round: { id: newId(), topics, failed: false, at: now() }, waiting: null },
      seen: [...publishingOf(latest).seen, ...news.map(({ id }) => id)],
      did: noted(headline(`Began round ${rounds + 1}. ${titles.join("; ")}`, 200)),
    });
  const { unattended } = run;
  if ("incoming" in work)
    return mergeIn(engine, { runId }, headCommit(run), async () => ({ ...work.incoming, unattended, facts }));
  const quoted = await Promise.all(news.map(({ words }) => words()));
  const text = maskKnown(roundText(run.pullRequest?.number, quoted), secretsOf(run));
  const asked = maskKnown(askedIn(quoted), secretsOf(run));
  await followUpRun(engine, { runId }, { text, asked, unattended, from: "forge", facts });
}

/** One answer in each thread, and one for all the rest. Each has a key, so none is posted twice after a crash. */
export async function answerRound(engine: Engine, runId: string, forge: Forge, number: number): Promise<void> {
  const run = runOf(engine, runId);
  const [{ round }, isProved] = [publishingOf(run), ships(run)];
  if (!round || (!isProved && (round.failed || run.stopped))) return;
  const posted = (await forge.remarks(number)).map(keyOf);
  const threads = [...new Set(round.topics.map(({ thread }) => thread))];
  for (const [index, thread] of threads.entries()) {
    const key = `${round.id}-${index}${isProved ? "" : "-failed"}`;
    const answer = roundAnswer(
      run,
      round.at,
      round.topics.filter((topic) => topic.thread === thread),
    );
    if (!posted.includes(key)) await postAnswer(forge, number, marked(maskKnown(answer, secretsOf(run)), key), thread);
  }
  const what = `round ${publishingOf(run).rounds}${isProved ? "" : ", which proved nothing"}`;
  const changes = { round: isProved ? null : { ...round, failed: true }, did: noted(`Answered ${what}`) };
  await recordOnForge(
    engine,
    runId,
    { type: "forge.answered", text: `Muster answered ${what} on the pull request` },
    changes,
  );
}

/** The thread may have been deleted meanwhile. */
async function postAnswer(forge: Forge, number: number, text: string, thread: string | undefined): Promise<void> {
  const refused = thread && (await forge.comment(number, text, thread).catch(nullOn(400, 404, 422))) === null;
  if (!thread || refused) await forge.comment(number, text, undefined);
}
