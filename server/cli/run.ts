// `muster run`: launch a run, follow it to its end, and print the result.

import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type { LaunchInput } from "../core/api/inputs";
import type { Fault, Files, RunResult, RunView } from "../core/api/views";
import type { Run } from "../core/model/run";
import { Measure } from "../core/model/team";
import { plain, short } from "../core/text";
import { formatAmount } from "../core/workflow/budget";
import { awaitsPush } from "../core/workflow/publishing";
import { isBlank, startRepository } from "../workspace/habits";
import type { Client } from "./client";
import { runPage, signInLink } from "./client";
import { connect, eventPages, type ServerConnection } from "./connection";
import { surviveHangUp } from "./hang-up";
import { withServer } from "./own-server";
import { type FollowFlags, launchInput, type RunFlags } from "./run-flags";

/** The events worth a line of progress. */
const SHOWN =
  /^(factory\.|forge\.(pushing|failed|mended)|context\.|seat\.compacted|run\.(launched|stopped|overridden|paused|resumed|failed)|seat\.(started|failed|crashed|worktree-lost|paused|refused|reminded|quota|dialog|blocked|resumed)|limit\.|call\.(waiting|denied|looping)|check\.(passed|failed|timed-out)|attempt\.|claim\.|tests\.|verdict\.|task\.|job\.|plan\.|goal\.|interview\.|output\.|message\.)/;

/** A fault has no event, since a full disk could not store one, so it is asked for this often. */
const FAULTS_MS = 2000;

/** Gives the exit code. */
export async function run(dir: string, flags: RunFlags): Promise<number> {
  const input = await launchInput(dir, flags);
  if (flags.factory && (await isBlank(input.repo))) await startRepository(input.repo);
  if (flags.prepare) return prepare(input, flags);
  return follow(
    input.repo,
    flags,
    async (server, command) => (await server.call<{ id: string }>("/api/runs", input, command)).id,
  );
}

async function prepare(input: LaunchInput, { json }: FollowFlags): Promise<number> {
  const { folder, files } = await withServer((server) => server.call<Files>("/api/prepare", input));
  const names = Object.keys(files).sort();
  console.log(
    json
      ? JSON.stringify({ folder, files: names })
      : plain([`Prepared, and not launched, in ${folder}:`, ...names].join("\n  ")),
  );
  return 0;
}

export function followUp(id: string, text: string, flags: FollowFlags): Promise<number> {
  return follow(resolve("."), flags, async (server, command) => {
    await server.call(`/api/runs/${encodeURIComponent(id)}/follow-up`, { text, unattended: flags.unattended }, command);
    return id;
  });
}

/** `begin` sets the run going, and gives its id. It may be called again with the same `command`. */
async function follow(
  dir: string,
  flags: FollowFlags,
  begin: (server: Client, command: string) => Promise<string>,
): Promise<number> {
  const interrupted = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, resolve);
  });
  surviveHangUp();
  const connection = await connect(dir, console.error);
  const { persist } = connection;
  let stopWatching = (): void => {};
  try {
    const command = randomUUID();
    const id = await persist((server) => begin(server, command));
    interrupted.then(() => stopOrLeave(connection, id)).catch(() => {});
    stopWatching = printFaults(id, () => connection.server().call<Fault[]>("/api/faults"));
    const { run: begun } = await persist((server) => server.call<RunView>(`/api/runs/${id}`));
    const since = begun.followUps.at(-1)?.at ?? "";
    console.error(plain(opening(begun)));
    if (flags.detach) {
      console.error(`The run goes on. See it with \`muster status ${id}\` or \`muster open ${id}\`.`);
      console.log(JSON.stringify({ run: id }));
      return 0;
    }
    if (!flags.unattended)
      console.error(`Watch and approve at ${await persist((server) => signInLink(server, runPage(id)))}`);

    for await (const page of eventPages(connection, id)) {
      for (const { type, text, at } of page.events) if (at >= since && SHOWN.test(type)) console.error(plain(text));
      if (!page.result) continue;
      const { run: ended } = await persist((server) => server.call<RunView>(`/api/runs/${id}`));
      for (const { trouble } of ended.seats)
        if (trouble) console.error(plain([trouble.output, trouble.fix].filter(Boolean).join("\n")));
      console.log(flags.json ? JSON.stringify(page.result) : plain(describe(page.result)));
      if (page.result.pullRequestFault) return 1;
      return page.result.outcome === "ship" || page.result.outcome === "answered" ? 0 : 1;
    }
    return 1;
  } finally {
    stopWatching();
    await connection.release();
  }
}

/** A run that only waits for its forge has nothing left to stop. */
async function stopOrLeave({ persist }: ServerConnection, id: string): Promise<void> {
  await persist((server) => server.call(`/api/runs/${id}/stop`, {}));
  if (!awaitsPush((await persist((server) => server.call<RunView>(`/api/runs/${id}`))).run)) return;
  console.error(`The work is proved, and the server goes on trying to push it. See: muster status ${id}`);
  process.exit(1);
}

/** Prints each fault of the run, or of no run, as it appears. Gives the function that ends this. */
export function printFaults(id: string | null, ask: () => Promise<Fault[]>): () => void {
  let shown: string[] = [];
  const timer = setInterval(async () => {
    const faults = (await ask().catch(() => null))?.filter(({ runId }) => runId === null || runId === id);
    if (!faults) return;
    // The free space that a fault names keeps changing.
    const gist = ({ error }: Fault): string => error.replace(/[\d.,]+/g, "");
    for (const fault of faults) if (!shown.includes(gist(fault))) console.error(plain(`${fault.error} ${fault.fix}`));
    if (faults.length === 0 && shown.length > 0)
      console.error(`That is put right${id ? ", and the run goes on" : ""}.`);
    shown = faults.map(gist);
  }, FAULTS_MS);
  return () => clearInterval(timer);
}

/** What the run resolved to, and what it goes without. */
function opening({ team, budget, sandbox, unaccepted, warnings, rehearsal }: Run): string {
  const agents = Object.entries(team.agents).map(
    ([name, { runtime, model, effort }]) =>
      `${name}: ${[runtime, model, effort && `${effort} effort`].filter(Boolean).join(", ")}`,
  );
  const limits = Measure.options.flatMap((measure) =>
    budget[measure] ? [formatAmount(measure, budget[measure])] : [],
  );
  return [
    `${agents.join("; ")}. Limits: ${limits.join(", ")}, ${team.limits.parallel} at work at once.`,
    ...warnings,
    ...(sandbox.kind ? [] : [`This run has no sandbox: ${sandbox.cause} ${sandbox.fix}`]),
    ...(unaccepted.length > 0
      ? [
          ["These rules of the project are not applied until you run `muster policy accept`:", ...unaccepted].join(
            "\n  ",
          ),
        ]
      : []),
    ...(rehearsal ? ["This is a rehearsal: a script stands in for the model."] : []),
  ].join("\n");
}

function describe(result: RunResult): string {
  const { run, outcome, reasons, branch, commit, report, answer, output, explanation } = result;
  const { attempt, pullRequest, pullRequestFault } = result;
  if (answer) return ["", answer, "", `Report: ${report}`].join("\n");
  const why = reasons.map(({ code, detail }) => `  ${code}: ${detail}`);
  return [
    "",
    `${outcome}: ${explanation ? "nothing was changed, so there is nothing to land" : `${short(commit)} on ${branch}`}`,
    ...why,
    ...(attempt ? [`This is attempt ${attempt}. Compare them with: muster attempts ${run}`] : []),
    ...(explanation ? ["", explanation.trim(), ""] : []),
    ...(outcome === "no-ship" ? [`See what you can do with: muster status ${run}`] : []),
    ...(pullRequest ? [`Pull request: ${pullRequest}`] : []),
    ...(pullRequestFault
      ? [pullRequestFault.error, `Nothing more was published. See what you can do with: muster status ${run}`]
      : []),
    ...(output === undefined ? [] : [`Output: ${JSON.stringify(output)}`]),
    `Report: ${report}`,
  ].join("\n");
}
