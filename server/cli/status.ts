// `muster status`: what is wrong, what needs the owner, and how the runs stand.

import { pageQuery } from "../core/api/inputs";
import { runnerOf, timesOf } from "../core/api/running";
import type { DiskUse, Fault, HomeView, RunningCommand, RunSummary } from "../core/api/views";
import type { Reason } from "../core/model/ending";
import { fileRemarks, type Saved, savedLines } from "../core/model/left-out";
import type { Need } from "../core/model/need";
import type { Run } from "../core/model/run";
import { headClaim } from "../core/proof/head";
import { shipGate } from "../core/proof/ship-gate";
import { headline, plain, plural } from "../core/text";
import { activity } from "../core/workflow/activity";
import { describeChoice } from "../core/workflow/attempt-text";
import { leadingAttempt } from "../core/workflow/attempts";
import { needTitle } from "../core/workflow/need-text";
import { shownSeats } from "../core/workflow/seats";
import { phaseOf } from "../core/workflow/task-state";
import { ANY, chooseRun, handleOf, needLine } from "./choose";
import { commandsFor } from "./need-choices";
import { detailsOf, reasonLine } from "./need-details";
import { withServer } from "./own-server";
import { pullRequestLines } from "./pull-request";

type Row = RunSummary & { disk: DiskUse[string] };

type Inside = {
  agents: { id: string; runtime: string; label: string; waitsOn: string | null }[];
  tasks: { id: string; title: string; phase: string; seat: string | null }[];
  /** Where the choice among several attempts stands. */
  choice?: string;
  running: RunningCommand[];
  reasons: Reason[];
  /** Of the head claim. */
  pullRequest: string[];
  remarks: string[];
  saved: Saved[];
};

export type StatusFlags = { json?: boolean; dismiss?: boolean; page?: number };

/** As many runs as a terminal shows. */
const PAGE = 20;

export function status(
  given: string | undefined,
  { json, dismiss, page = json ? undefined : 1 }: StatusFlags,
): Promise<void> {
  return withServer(async (server) => {
    const run = given === undefined ? null : await chooseRun(server, given, ANY);
    const query: Record<string, string> = run
      ? { id: run.id, limit: "1" }
      : { archived: "false", ...(page ? { ...pageQuery(page, PAGE), needsOffset: `${(page - 1) * PAGE}` } : {}) };
    const [home, allFaults] = await Promise.all([
      server.call<HomeView>(`/api/home?${new URLSearchParams(query)}`),
      server.call<Fault[]>("/api/faults"),
    ]);
    const listed: Record<string, string> = run || page ? { runs: home.runs.map(({ id }) => id).join() } : {};
    const disk = await server.call<DiskUse>(`/api/disk?${new URLSearchParams(listed)}`);
    const concerns = ({ runId }: { runId: string | null }): boolean => !run || !runId || runId === run.id;
    const [faults, needs] = [allFaults.filter(concerns), home.needs.filter(concerns)];
    const runs = home.runs
      .filter(({ id, archived }) => (run ? id === run.id : !archived))
      .map((summary) => ({ ...summary, disk: disk[summary.id] ?? { work: 0, kept: 0 } }));
    const inside = run && insideOf(run, await server.call<RunningCommand[]>(`/api/runs/${run.id}/running`));
    const told = needs.map((need) => ({
      ...need,
      id: handleOf(need),
      title: needTitle(need),
      commands: commandsFor(need),
    }));
    const { total, more } = run ? { total: undefined, more: undefined } : home;
    console.log(
      json
        ? JSON.stringify({ faults, needs: told, runs, total, more, ...inside })
        : describe(
            faults,
            [...needs.flatMap(spacedNeed), ...moreLines(page, more)],
            [...runs.flatMap(runLines), ...pageLines(page, total)],
            inside,
          ),
    );
    for (const { damage } of faults) if (dismiss && damage) await server.call("/api/faults/dismiss", { damage });
  });
}

function insideOf(run: Run, running: RunningCommand[]): Inside {
  return {
    agents: shownSeats(run).map((seat) => ({ id: seat.id, runtime: seat.runtime, ...activity(run, seat) })),
    tasks: run.tasks.map((task) => ({
      id: task.id,
      title: task.title,
      phase: phaseOf(run, task),
      seat: leadingAttempt(run, task).seat,
    })),
    choice: describeChoice(run) ?? undefined,
    running,
    pullRequest: pullRequestLines(run),
    reasons: shipGate(run),
    remarks: run.landed ? [] : fileRemarks(headClaim(run) ?? { leftOut: [], large: [] }),
    saved: run.saved.filter(({ state }) => state !== "restored"),
  };
}

function describe(faults: Fault[], needs: string[], runs: string[], inside: Inside | null): string {
  const {
    agents = [],
    tasks = [],
    running = [],
    reasons = [],
    remarks = [],
    saved = [],
    pullRequest = [],
  } = inside ?? {};
  const sections: [string, string[]][] = [
    ["Faults", faults.filter(({ damage }) => !damage).flatMap(faultLines)],
    ["Damage (shown until `muster status --dismiss`)", faults.filter(({ damage }) => damage).flatMap(faultLines)],
    ["Needs you", needs],
    ["Runs", runs],
    ["Agents", columns(agents.map(({ id, runtime, label }) => [id, runtime, label]))],
    ["Running (end one with `muster stop RUN --command ID`)", columns(running.map(runningCells))],
    ["Tasks", columns(tasks.map(({ id, phase, seat, title }) => [id, phase, seat ?? "-", headline(title)]))],
    ["Attempts (compare them with `muster attempts RUN`)", inside?.choice ? [inside.choice] : []],
    ["Pull request", pullRequest],
    ["Why it does not ship", reasons.map(reasonLine)],
    ["About the claim's files", remarks],
    ["Saved work", saved.flatMap(savedLines)],
  ];
  const shown = sections.flatMap(([title, lines]) => (lines.length > 0 ? [title, ...lines].join("\n  ") : []));
  return plain(shown.join("\n\n") || "There are no runs. Start one with `muster run --goal TEXT`.");
}

function pageLines(page = 1, total = 0): string[] {
  const last = Math.ceil(total / PAGE);
  if (total === 0 || (page === 1 && last === 1)) return [];
  if (page > last) return [`There is no page ${page}. The last is \`muster status --page ${last}\`.`];
  const older = page < last ? ` For older ones: \`muster status --page ${page + 1}\`` : "";
  return [`Page ${page} of ${last}, of ${total} runs.${older}`];
}

function moreLines(page = 1, more = 0): string[] {
  const next = `\`muster status --page ${page + 1}\``;
  return more > 0 ? ["", `${plural(more, "older run")} also ${more === 1 ? "needs" : "need"} you: ${next}`] : [];
}

function spacedNeed(need: Need, index: number): string[] {
  return [...(index > 0 ? [""] : []), ...needLines(need)];
}

function faultLines({ error, fix }: Fault): string[] {
  return [error, `  ${fix}`];
}

function needLines(need: Need): string[] {
  const commands = columns(commandsFor(need).map(({ command, does }) => [command, `# ${does}`]));
  return [needLine(need), ...[`Run ${need.runId}`, ...detailsOf(need), ...commands].map((line) => `        ${line}`)];
}

function runningCells(running: RunningCommand): string[] {
  const { ran, silent } = timesOf(running, Date.now());
  return [running.id, runnerOf(running), silent ? `${ran}, ${silent}` : ran, headline(running.command)];
}

function runLines({ id, status, goal, line, repo, disk }: Row): string[] {
  const megabytes = ((disk.work + disk.kept) / 1e6).toFixed(1);
  return [`${id}  ${status}  ${headline(goal, 60)}`, `  ${headline(line, 200)}`, `  ${repo}, ${megabytes} MB on disk`];
}

function columns(rows: string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join("  ")
      .trimEnd(),
  );
}
