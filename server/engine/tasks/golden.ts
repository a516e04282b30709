// Golden rules at work: on a seat's files as it goes, and on each claim.

import { rm } from "node:fs/promises";
import { join } from "node:path";
import { excerpt } from "../../context/signals";
import type { GoldenBreach, GoldenRule } from "../../core/model/context";
import { newId } from "../../core/model/items";
import type { Run, Seat } from "../../core/model/run";
import { plain } from "../../core/text";
import { pathMatcher } from "../../policy/patterns";
import { maskKnown } from "../../policy/secrets";
import { inTime } from "../../policy/shell/deadline";
import { breachesIn } from "../../proof/golden";
import { markOf } from "../../system/process-tree";
import { readLog, runCommand } from "../../workspace/command";
import { changedFiles, readFileAt } from "../../workspace/repository";
import { processTreeOf } from "../../workspace/run-place";
import { confine, secretsOf } from "../../workspace/sandbox/confine";
import type { Engine } from "../engine";

/** A claim waits for each rule's command. A slower one belongs among the checks. */
const COMMAND_SECONDS = 120;

function covers({ paths }: GoldenRule, path: string): boolean {
  return paths.length === 0 || pathMatcher(paths, { worktree: "/", home: "/" })(`/${path}`);
}

/** By the rules that need no command. `to` is a commit or a tree. */
export async function breachesOf({ repo, project }: Run, from: string, to: string): Promise<GoldenBreach[]> {
  if (project.golden.length === 0) return [];
  const read = (side: "base" | "head", path: string) => readFileAt(repo, side === "base" ? from : to, path);
  return breachesIn(project.golden, await changedFiles(repo, from, to), { read, covers, inTime });
}

export async function breachesOfClaim(
  engine: Engine,
  run: Run,
  seat: Seat,
  from: string,
  to: string,
): Promise<GoldenBreach[]> {
  const breaches = await breachesOf(run, from, to);
  for (const rule of run.project.golden) {
    if (!rule.run || !(await changedFiles(run.repo, from, to)).some(({ path }) => covers(rule, path))) continue;
    const log = join(engine.home.seatState(run.id, seat.id), `rule-${newId()}.log`);
    const argv = await confine(engine.home, run, {
      command: rule.run,
      seat,
      folder: run.project.folder,
      access: null,
      seconds: COMMAND_SECONDS,
    });
    const tree = processTreeOf(engine.home, run, `/rule/${seat.id}`);
    const command = {
      argv,
      cwd: seat.worktree,
      env: markOf(processTreeOf(engine.home, run)),
      log,
      timeoutSeconds: COMMAND_SECONDS,
      tree,
    };
    const { status, note } = await runCommand(command, new AbortController().signal);
    const output = maskKnown(excerpt(plain((await readLog(log, 0, 100_000)).text)), secretsOf(run));
    await rm(log, { force: true });
    if (status !== "passed")
      breaches.push({
        id: rule.name,
        rule: rule.name,
        severity: rule.severity,
        detail: `\`${rule.run}\` ${note}.\n${output}`.trim(),
      });
  }
  return breaches;
}
