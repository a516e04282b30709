// `muster queue`: adding to the queue, listing it, and changing its entries.
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { EntryChange, EntryView, Queued, QueueView } from "../core/api/queue";
import { Problem } from "../core/errors";
import type { QueueInput } from "../core/model/queue";
import { readGoalList } from "../core/queue/goal-list";
import { headline, plain, plural } from "../core/text";
import { isBlank, startRepository } from "../workspace/habits";
import type { Client } from "./client";
import { connect } from "./connection";
import { withServer } from "./own-server";
import { launchInput, type RunFlags, readGivenText } from "./run-flags";

export type GoalFlags = RunFlags & { label?: string; list?: string };
export type AddFlags = GoalFlags & { after?: string };
type Json = { json?: boolean };

const POLL_MS = 500;

export async function queueInput(dir: string, flags: GoalFlags): Promise<QueueInput> {
  const input = await launchInput(dir, flags);
  const listed = flags.list === undefined ? null : readGoalList(await readGivenText(dir, flags.list, "list"));
  if (!(input.goal || input.issue || input.factory || flags.label || listed))
    throw new Problem("There is nothing to queue.", "Give --goal, --issue, --label, --list or --factory.");
  if (input.factory && (await isBlank(input.repo))) await startRepository(input.repo);
  return { ...input, ...listed, label: flags.label };
}

export async function add(dir: string, flags: AddFlags): Promise<void> {
  const [input, command] = [await queueInput(dir, flags), randomUUID()];
  const { persist, release } = await connect(input.repo, console.error);
  const { added, skipped } = await persist(async (server) => {
    const after = flags.after === undefined ? undefined : await chooseEntry(server, flags.after);
    return server.call<Queued>("/api/queue", { ...input, after }, command);
  }).finally(release);
  if (skipped.length > 0)
    console.error(`Already queued or run, and so not added: ${skipped.map((number) => `#${number}`).join(", ")}.`);
  const lines = added.map((entry) => `  ${entry.id}  ${titleOf(entry)}`);
  const said =
    added.length > 0
      ? `Queued ${plural(added.length, "goal")}. See how they stand with \`muster queue\`.`
      : "Nothing was queued.";
  console.log(flags.json ? JSON.stringify(added.map(publicPart)) : plain([said, ...lines].join("\n")));
}

export async function list({ json, wait }: Json & { wait?: boolean }): Promise<void> {
  const { persist, release } = await connect(resolve("."), console.error);
  const read = (query: string): Promise<QueueView> => persist((server) => server.call(`/api/queue${query}`));
  try {
    const shown = new Set<string>();
    while (wait) {
      const { entries } = await read("?ended=0");
      if (entries.length === 0) break;
      // Only what the owner may have to act on is worth a line.
      const stuck = entries.filter(
        ({ hold, needsOwner }) => needsOwner || (hold && hold !== "room" && hold !== "batch"),
      );
      for (const line of stuck.map((entry) => `${entry.id}  ${titleOf(entry)}: ${entry.detail}`))
        if (!shown.has(line) && shown.add(line)) console.error(plain(line));
      await delay(POLL_MS);
    }
    const view = await read(json ? "" : `?ended=${SHOWN_ENDED}`);
    console.log(json ? JSON.stringify(view.entries.map(publicPart)) : plain(describe(view)));
  } finally {
    await release();
  }
}

/** As many as a terminal shows. */
const SHOWN_ENDED = 20;

function publicPart({ id, goal, state, run, outcome, detail }: EntryView): object {
  return { id, goal, state, run, outcome, detail };
}

function titleOf({ goal, issue }: EntryView): string {
  return `${issue ? `#${issue.number} ` : ""}${headline(goal, 70)}`;
}

function describe({ entries, ended, paused }: QueueView): string {
  if (entries.length === 0)
    return `The queue is empty${paused ? " and paused" : ""}. Add to it with: muster queue add --goal TEXT`;
  const lines = entries.flatMap((entry) => [
    `${entry.id}  ${(entry.outcome ?? (entry.needsOwner ? "needs you" : entry.state)).padEnd(9)}  ${titleOf(entry)}`,
    `            ${[entry.run, headline(entry.detail, 300)].filter(Boolean).join(": ")}`,
  ]);
  return [
    ...(ended > SHOWN_ENDED ? [`${ended - SHOWN_ENDED} older entries have ended; --json lists them too.`] : []),
    ...lines,
    ...(paused ? ["The queue is paused. Go on with: muster queue resume"] : []),
  ].join("\n");
}

/** By the start of its id, or of its run's, or by its issue as #12. */
async function chooseEntry(server: Client, given: string): Promise<string> {
  const { entries } = await server.call<QueueView>("/api/queue");
  const found = entries.filter(
    ({ id, run, issue }) => given && (id.startsWith(given) || run?.startsWith(given) || `#${issue?.number}` === given),
  );
  const [first, second] = found;
  if (first && !second) return first.id;
  const lines = found.map((entry) => `\n  ${entry.id}  ${titleOf(entry)}`).join("");
  throw new Problem(
    first ? `More than one entry is named "${given}":${lines}` : `The queue has no entry "${given}".`,
    "Give an id from `muster queue`.",
  );
}

/** `send` is given the entry's id. Prints the entry as it then stands. */
function change(given: string, { json }: Json, send: (server: Client, id: string) => Promise<unknown>): Promise<void> {
  return withServer(async (server) => {
    const id = await chooseEntry(server, given);
    await send(server, id);
    const entry = (await server.call<QueueView>("/api/queue")).entries.find((each) => each.id === id);
    if (json) console.log(JSON.stringify(entry ? publicPart(entry) : { id }));
    else console.log(plain(entry ? `${id}  ${titleOf(entry)}: ${entry.detail}` : `${id} is removed.`));
  });
}

function send(server: Client, id: string, body: EntryChange): Promise<unknown> {
  return server.call(`/api/queue/${id}/change`, body);
}

export async function pause(given: string | undefined, paused: boolean, flags: Json): Promise<void> {
  if (given !== undefined) return change(given, flags, (server, id) => send(server, id, { paused }));
  await withServer((server) => server.call("/api/queue/pause", { paused }));
  const said = paused ? "The queue is paused. Runs that have started go on." : "The queue goes on.";
  console.log(flags.json ? JSON.stringify({ paused }) : said);
}

export function move(given: string, place: number, flags: Json): Promise<void> {
  return change(given, flags, (server, id) => send(server, id, { place }));
}

export function after(given: string, first: string | undefined, flags: Json): Promise<void> {
  return change(given, flags, async (server, id) =>
    send(server, id, { after: first === undefined ? null : await chooseEntry(server, first) }),
  );
}

export function act(verb: "remove" | "retry", given: string, flags: Json): Promise<void> {
  return change(given, flags, (server, id) => server.call(`/api/queue/${id}/${verb}`, {}));
}
