// The commands that act on a whole run or one agent: pause, resume, stop, land, update, archive and open.

import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline/promises";
import open from "open";
import type { ResumeInput } from "../core/api/inputs";
import type { LandedAll, LandingPreview } from "../core/api/landing";
import { summarize } from "../core/api/summary";
import type { DefinitionDrift, Fault, HomeView, RunView } from "../core/api/views";
import { Problem } from "../core/errors";
import { isForTheTeam } from "../core/model/left-behind";
import { fileRemarks, savedLines } from "../core/model/left-out";
import type { Run } from "../core/model/run";
import { headCommit } from "../core/proof/head";
import { plain, plural } from "../core/text";
import { describeProgram } from "../core/workflow/shifts";
import { ANY, chooseRun, chooseSeat, type Fit, GOING } from "./choose";
import { type Client, runPage, signInLink } from "./client";
import { withServer } from "./own-server";
import { printFaults } from "./run";
import { programOf } from "./run-flags";

export type SteerFlags = {
  json?: boolean;
  agent?: string;
  to?: string;
  command?: string;
  use?: ResumeInput["use"];
  message?: string;
  all?: boolean;
};

const PAUSED: Fit = { noun: "paused run", fits: ({ status }) => status === "paused" };
const SHIPS: Fit = {
  noun: "run to land",
  fits: ({ status, archived, unchanged }) => status === "ship" && !archived && !unchanged,
};
const ENDED: Fit = { noun: "run to archive", fits: ({ endedAt, archived }) => endedAt !== null && !archived };

type Request = { path: string; body?: object; done: string | ((after: Run) => string) };

export function steer(
  given: string | undefined,
  fit: Fit,
  { json }: SteerFlags,
  plan: (run: Run, server: Client) => Request | Promise<Request>,
): Promise<void> {
  return withServer(async (server) => {
    const run = await chooseRun(server, given, fit);
    const { path, body = {}, done } = await plan(run, server);
    await server.call(`/api/runs/${run.id}/${path}`, body, randomUUID());
    const after = await server.call<RunView>(`/api/runs/${run.id}`);
    console.log(json ? JSON.stringify(summarize(after.run)) : plain(typeof done === "string" ? done : done(after.run)));
  });
}

function forSeat(run: Run, agent: string, verb: "pause" | "resume"): Request {
  const { id } = chooseSeat(run, agent);
  const still = verb === "resume" && run.pausedAt ? ` The run itself is paused: muster resume ${run.id}` : "";
  return { path: `seats/${encodeURIComponent(id)}/${verb}`, done: `${id} of ${run.id} is ${verb}d.${still}` };
}

export function pause(given: string | undefined, flags: SteerFlags): Promise<void> {
  return steer(given, GOING, flags, (run) =>
    flags.agent === undefined ? { path: "pause", done: `${run.id} is paused.` } : forSeat(run, flags.agent, "pause"),
  );
}

export function switchProgram(given: string | undefined, flags: SteerFlags): Promise<void> {
  const body = flags.to === undefined ? {} : programOf(flags.to, `--to ${flags.to}`, "claude or codex:deep");
  return steer(given, GOING, flags, (run) => {
    const { id } = chooseSeat(run, flags.agent);
    const done = (after: Run): string => {
      const seat = chooseSeat(after, id);
      return `${describeProgram(seat.leaving?.to ?? seat.program ?? seat)} takes over as ${id} of ${run.id}.`;
    };
    return { path: `seats/${encodeURIComponent(id)}/switch`, body, done };
  });
}

export function resume(given: string | undefined, flags: SteerFlags): Promise<void> {
  return steer(given, flags.agent === undefined ? PAUSED : GOING, flags, async (run, server) => {
    if (flags.agent !== undefined) return forSeat(run, flags.agent, "resume");
    const still = run.seats
      .flatMap(({ id, paused, retired }) =>
        paused && !retired ? `\n${id} is still paused: muster resume ${run.id} --agent ${id}` : [],
      )
      .join("");
    if (!run.pausedAt) return { path: "resume", done: `${run.id} was not paused.${still}` };
    const drift = await server.call<DefinitionDrift>(`/api/runs/${run.id}/drift`);
    const use = flags.use ?? (await whichFiles(drift, flags));
    return { path: "resume", body: { use, hash: drift.hash }, done: `${run.id} is resumed.${still}` };
  });
}

async function whichFiles({ changes, obstacle }: DefinitionDrift, { json }: SteerFlags): Promise<ResumeInput["use"]> {
  if (changes.length === 0 && !obstacle) return undefined;
  const cause = [
    "The run's files have changed since it was launched.",
    ...changes.map(({ field, was, now }) => `  ${field}: ${was ?? "(none)"} → ${now ?? "(none)"}`),
    ...(obstacle ? [obstacle] : []),
  ].join("\n");
  const fix = `Add --use frozen to go on as launched, or ${obstacle ? "put the files right" : "--use current to take the changes"}.`;
  if (json || !process.stdin.isTTY || !process.stderr.isTTY) throw new Problem(cause, fix);
  console.error(plain(cause));
  const options = obstacle ? (["frozen"] as const) : (["frozen", "current"] as const);
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const typed = await new Promise<string>((resolve) => {
    lines.once("close", () => resolve(""));
    const question = `Use the files as launched (frozen)${obstacle ? "" : " or as they are now (current)"}? `;
    lines.question(question).then(resolve, () => resolve(""));
  });
  lines.close();
  const use = options.find((option) => typed.trim() && option.startsWith(typed.trim().toLowerCase()));
  if (!use) throw new Problem("Nothing was chosen, so the run stays paused.", fix);
  return use;
}

export function stop(given: string | undefined, flags: SteerFlags): Promise<void> {
  const { command } = flags;
  if (command !== undefined)
    return steer(given, GOING, flags, ({ id }) => ({
      path: `running/${encodeURIComponent(command)}/stop`,
      done: `${command} is ended, and ${id} goes on.`,
    }));
  return steer(given, GOING, flags, ({ id, endedAt }) => ({
    path: "stop",
    done: endedAt ? `${id} had already ended.` : `${id} is stopped.`,
  }));
}

export function archive(given: string | undefined, flags: SteerFlags): Promise<void> {
  return steer(given, ENDED, flags, ({ id, saved }) => ({
    path: "archive",
    done: (after) => [`${id} is archived.`, ...after.saved.slice(saved.length).flatMap(savedLines)].join("\n"),
  }));
}

export function land(given: string | undefined, flags: SteerFlags): Promise<void> {
  if (flags.all && given !== undefined)
    throw new Problem("--all lands every run that ships.", "Give a run or --all, not both.");
  if (flags.all) return landAll(flags);
  return steer(given, SHIPS, flags, async ({ id, saved, issue }, server) => {
    const { commit, target, message, behind, dropped, large, obstacle } = await server.call<LandingPreview>(
      `/api/runs/${id}/landing`,
    );
    if (obstacle) throw new Problem(obstacle.error, obstacle.fix);
    const unseen = behind > 0 ? ` That branch has ${plural(behind, "commit")} that the run's checks never saw.` : "";
    const lost = dropped ? ` It no longer has ${plural(dropped, "commit")} with which the run was proved.` : "";
    const closes =
      issue && !new RegExp(`#${issue.number}\\b`).test(flags.message ?? "") ? `\n\nCloses #${issue.number}` : "";
    const body = { commit, message: flags.message ? flags.message + closes : (flags.message ?? message) };
    const done = (after: Run): string =>
      [
        `${id} has landed on ${target}.${unseen}${lost}`,
        ...fileRemarks({ leftOut: [], large }),
        ...after.saved.slice(saved.length).flatMap(savedLines),
      ].join("\n");
    return { path: "land", body, done };
  });
}

function landAll({ json }: SteerFlags): Promise<void> {
  return withServer(async (server) => {
    if (!json) console.error("Proving the runs that ship together…");
    const stopWatching = printFaults(null, () => server.call<Fault[]>("/api/faults"));
    const result = await server.call<LandedAll>("/api/landings", {}).finally(stopWatching);
    const lines = [
      ...result.landed.map((run) => `${run} has landed.`),
      ...result.left.flatMap(({ run, reasons }) => [
        `${run} is left.`,
        ...reasons.map(({ detail }) => `  ${detail}`),
        ...(isForTheTeam(reasons) ? [`  To send it back to its team: muster update ${run}`] : []),
      ]),
    ];
    console.log(json ? JSON.stringify(result) : plain(lines.join("\n") || "No run is ready to land."));
    if (result.left.length > 0) process.exitCode = 1;
  });
}

export function update(given: string | undefined, flags: SteerFlags): Promise<void> {
  return steer(given, { ...SHIPS, noun: "run to update" }, flags, (run) => ({
    path: "update",
    body: { commit: headCommit(run) },
    done: ({ id, target, nextBase }) =>
      `${target} is merged into ${id}${nextBase ? ", and its author resolves the conflicts" : ", which is proved again"}. Follow it with: muster status ${id}`,
  }));
}

export function openPage(given: string | undefined, flags: { json?: boolean; open: boolean }): Promise<void> {
  return withServer(async (server) => {
    const page = given === undefined ? "/" : runPage((await chooseRun(server, given, ANY)).id);
    // Naming a folder is what makes a transient server wait for the browser.
    const folder = server.transient ? process.cwd() : (await server.call<HomeView>("/api/home?limit=0")).dir;
    const link = await signInLink(server, page, folder);
    console.log(flags.json ? JSON.stringify({ link }) : `This link signs one browser in:\n\n  ${link}\n`);
    if (flags.open)
      await open(link).then(
        (browser) => browser.on("error", () => {}),
        () => {},
      );
  });
}
