// `muster attempts` and `muster pick`: comparing a run's attempts, and going on with another.

import type { Diff } from "../core/api/views";
import { Problem } from "../core/errors";
import type { Run } from "../core/model/run";
import { ships } from "../core/proof/ship-gate";
import { headline, plain, short } from "../core/text";
import { type AttemptRow, attemptRows, describeChoice } from "../core/workflow/attempt-text";
import { chooseRun, type Fit } from "./choose";
import { withServer } from "./own-server";
import { steer } from "./steer";

export type AttemptsFlags = { json?: boolean; diff?: number };

const OPEN: Fit = { noun: "run that has not landed", fits: ({ status, archived }) => status !== "landed" && !archived };

export function attempts(given: string | undefined, { json, diff }: AttemptsFlags): Promise<void> {
  return withServer(async (server) => {
    const run = await chooseRun(server, given, OPEN);
    const rows = attemptRows(run);
    if (rows.length === 0)
      throw run.attempts
        ? new Problem(
            `${run.id} has gone on since attempt ${run.attempts.lead} landed.`,
            "Its report has the other claims.",
          )
        : new Problem(`${run.id} has only one attempt.`, "Launch a run with --attempts to have several.");
    if (diff === undefined) return console.log(json ? JSON.stringify(rows) : plain(describe(run, rows)));
    const found = await server.call<Diff>(`/api/runs/${run.id}/diff?attempt=${diff}`);
    if (found.truncated) console.error(`This diff is cut. For all of it, use git on the commit ${found.at}.`);
    console.log(json ? JSON.stringify(found) : plain(found.patch));
  });
}

function describe(run: Run, rows: AttemptRow[]): string {
  const blocks = rows.map((row) => {
    const { rank, attempt, seat, runtime, model, chosen, state, commit, summary, marks, why } = row;
    const program = [runtime, model].filter(Boolean).join(", ");
    const width = Math.max(...marks.map(({ title }) => title.length));
    return [
      `${rank}. Attempt ${attempt}${chosen ? " (chosen)" : ""}, by ${seat} on ${program}: ${state.text}`,
      ...(commit ? [`${short(commit)} ${headline(summary ?? "")}`] : []),
      ...marks.map(({ title, text }) => `${title.padEnd(width)}  ${text}`),
      ...(why ? [why.text] : []),
    ].join("\n   ");
  });
  const next = [
    `See one's changes: muster attempts ${run.id} --diff N`,
    ...(run.landed || run.archived ? [] : [`Go on with another: muster pick ${run.id} N`]),
  ];
  return [describeChoice(run), ...blocks, next.join("\n")].join("\n\n");
}

export function pick(given: string | undefined, attempt: number, flags: AttemptsFlags): Promise<void> {
  return steer(given, OPEN, flags, ({ id }) => ({
    path: "pick",
    body: { attempt },
    done: (after) =>
      ships(after)
        ? `Attempt ${attempt} is proved already. Land it with: muster land ${id}`
        : `The run goes on with attempt ${attempt}, which ships once it has its own proof and verdict. Follow it with: muster status ${id}`,
  }));
}
