// The commands with which the owner changes what a run must meet: excuse, override and message.

import { randomUUID } from "node:crypto";
import type { ExcuseInput } from "../core/api/inputs";
import type { RunView } from "../core/api/views";
import { Problem } from "../core/errors";
import { ALL_ATTEMPTS } from "../core/model/attempts";
import type { Run } from "../core/model/run";
import { OWNER } from "../core/model/team";
import { plannerOf, planningStageOf } from "../core/plan/planning";
import { headClaim, headCommit } from "../core/proof/head";
import { shipGate, ships } from "../core/proof/ship-gate";
import { excusedIn, isPending, latestCheck } from "../core/proof/standing";
import { plain, plural, short } from "../core/text";
import { addressesOf } from "../core/workflow/addresses";
import { activeSeats, chooseRun, type Fit, GOING } from "./choose";
import { reasonLine } from "./need-details";
import { withServer } from "./own-server";
import { steer } from "./steer";

export type AmendFlags = {
  json?: boolean;
  check?: string;
  all?: boolean;
  none?: boolean;
  reason?: string;
  to?: string;
};

const UNPROVED: Fit = {
  noun: "run that does not ship",
  fits: ({ status, archived }) => !archived && !["ship", "landed", "answered"].includes(status),
};

type OldFailure = { check: string; test: string; excused: boolean };

/** With no test named and no flag, it only lists. */
export function excuse(given: string | undefined, names: string[], flags: AmendFlags): Promise<void> {
  if (names.length > 0 && (flags.all || flags.none))
    throw new Problem(`--${flags.all ? "all" : "none"} takes no test's name.`, "Give one or the other.");
  return withServer(async (server) => {
    let run = await chooseRun(server, given, UNPROVED);
    const wasEnded = run.endedAt !== null;
    if (names.length > 0 || flags.all || flags.none) {
      await server.call(`/api/runs/${run.id}/excuses`, { checks: excusesFor(run, names, flags) }, randomUUID());
      run = (await server.call<RunView>(`/api/runs/${run.id}`)).run;
    }
    const tests = oldFailures(run, flags.check);
    const lines = [
      tests.length > 0 ? `${plural(tests.length, "test")} failed on the base of ${run.id}:` : nothingFails(run),
      ...tests.map(({ check, test, excused }) => `  ${excused ? "excused    " : "not excused"}  ${check}: ${test}`),
      ...(tests.some(({ excused }) => !excused) ? [`Excuse them with: muster excuse ${run.id} --all, or TEST...`] : []),
      ...(wasEnded && !run.endedAt ? [`The run goes on to its review. Follow it with: muster status ${run.id}`] : []),
    ];
    console.log(flags.json ? JSON.stringify({ run: run.id, tests }) : plain(lines.join("\n")));
  });
}

function oldFailures(run: Run, only: string | undefined): OldFailure[] {
  const names = run.project.checks.map(({ name }) => name);
  if (only !== undefined && !names.includes(only))
    throw new Problem(`${run.id} has no check named "${only}".`, `Name one of these: ${names.join(", ")}.`);
  return (only === undefined ? names : [only]).flatMap((check) =>
    [...new Set(latestCheck(run, null, check)?.failures)].map((test) => ({
      check,
      test,
      excused: excusedIn(run, check).includes(test),
    })),
  );
}

function nothingFails(run: Run): string {
  const isWaiting = run.checks.some((check) => check.claim === null && isPending(check));
  return isWaiting
    ? `The checks are still running on the base of ${run.id}.`
    : `No named test fails on the base of ${run.id}.`;
}

/** Named tests are added to those that are excused already. */
function excusesFor(run: Run, names: string[], { check: only, all, none }: AmendFlags): ExcuseInput[] {
  const old = oldFailures(run, only);
  if (old.length === 0) throw new Problem(nothingFails(run), "Only a test that was failing already can be excused.");
  const stranger = names.find((name) => !old.some(({ test }) => test === name));
  if (stranger !== undefined)
    throw new Problem(`"${stranger}" does not fail on the base.`, `List those that do with: muster excuse ${run.id}`);
  // A test that the work has mended must not be free to break again.
  const head = headClaim(run);
  const isMended = ({ check, test }: OldFailure): boolean => {
    const latest = head && latestCheck(run, head.id, check);
    return (
      (latest?.status === "passed" || (latest?.status === "failed" && latest.failures.length > 0)) &&
      !latest.failures.includes(test)
    );
  };
  const picked = old.filter((each) => !none && (each.excused || names.includes(each.test) || (all && !isMended(each))));
  return [...new Set(old.map(({ check }) => check))].map((check) => ({
    check,
    tests: picked.flatMap((each) => (each.check === check ? each.test : [])),
  }));
}

export function override(given: string | undefined, flags: AmendFlags): Promise<void> {
  return steer(given, UNPROVED, flags, (run) => {
    if (ships(run)) throw new Problem(`${run.id} ships already.`, `See it with: muster status ${run.id}`);
    if (!headClaim(run))
      throw new Problem(`${run.id} has claimed no work, so nothing could ship.`, "Wait for a claim, or follow it up.");
    const commit = headCommit(run);
    const lines = [`${short(commit)} ships by your override, although:`, ...shipGate(run).map(reasonLine)].join("\n  ");
    const body = { commit, reason: flags.reason };
    return { path: "override", body, done: `${lines}\nLand it with: muster land ${run.id}` };
  });
}

export function message(given: string | undefined, text: string, flags: AmendFlags): Promise<void> {
  return steer(given, GOING, flags, (run) => {
    if (text === run.id) throw new Problem("The message is missing.", `Add it: muster message ${run.id} TEXT`);
    if (run.endedAt)
      throw new Problem(`${run.id} has ended.`, `Give it more to do with: muster follow-up ${run.id} TEXT`);
    const to = flags.to ?? readerOf(run);
    return {
      path: "messages",
      body: { to, context: text },
      done: (after) => `Sent to ${after.messages.findLast(({ from }) => from === OWNER)?.to}.`,
    };
  });
}

/** Whoever leads the work: the planner until there is a plan, then the chief, every attempt, or else the only agent with a task. */
function readerOf(run: Run): string {
  const leader = planningStageOf(run) === "work" ? run.team.chief : plannerOf(run);
  if (leader) return leader;
  if (run.attempts) return run.attempts.picked ? `${run.attempts.agents[run.attempts.lead - 1]}` : `#${ALL_ATTEMPTS}`;
  const holders = activeSeats(run).filter(({ id }) => run.tasks.some(({ seat }) => seat === id));
  const [only, ...others] = holders;
  if (only && others.length === 0) return only.id;
  const names = addressesOf(run, OWNER).join(", ");
  throw new Problem(`It is not clear which agent of ${run.id} you mean.`, `Add --to with one of these: ${names}.`);
}
