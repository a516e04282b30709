// The record of an agent's command: a file that its launcher writes, and that the server reads, even after a restart.
// The file's time is that of the command's last output.

import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { sha256 } from "../../system/hash";
import type { ProcessTree } from "../../system/process-tree";

/** The key `job` is that of the records which running agents have written already. */
type Written = { label: string; job: ProcessTree; launcher: number };

/** In the `background`, the command has returned, and whatever still runs is a process that it left. */
export type CommandRecord = {
  id: string;
  file: string;
  label: string;
  tree: ProcessTree;
  outputAt: string;
  background: boolean;
};

const TOUCH_MS = 1000;

export function keepRecord(file: string, label: string, tree: ProcessTree): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, JSON.stringify({ label, job: tree, launcher: process.pid } satisfies Written), {
    fsync: false,
  });
}

/** The start of a record, which the quick launcher completes with the rest of `job`, and with `launcher`. */
export function startOfRecord(file: string, label: string): string {
  mkdirSync(dirname(file), { recursive: true });
  return `"label":${JSON.stringify(label)},"job":{"id":${JSON.stringify(file)}`;
}

/** Gives the function to call whenever the command prints. */
export function touching(file: string): () => void {
  let touchedAt = 0;
  return () => {
    if (Date.now() - touchedAt < TOUCH_MS) return;
    touchedAt = Date.now();
    unlessGone(() => utimesSync(file, new Date(), new Date()));
  };
}

export function readRecords(folder: string): CommandRecord[] {
  return namesIn(folder)
    .filter((id) => !id.includes("."))
    .flatMap((id) => unlessGone(() => readRecord(join(folder, id))) ?? []);
}

export function isInForeground(file: string): boolean {
  return unlessGone(() => readRecord(file))?.background === false;
}

function readRecord(file: string): CommandRecord {
  const { label, job: tree, launcher }: Written = JSON.parse(readFileSync(file, "utf8"));
  // While this process was not watching, the group may have ended and its number gone to a stranger.
  const isWatched = Date.parse(tree.since) >= performance.timeOrigin;
  return {
    ...{ id: basename(file), file, label, tree: isWatched ? tree : { ...tree, group: undefined } },
    outputAt: statSync(file).mtime.toISOString(),
    background: unlessGone(() => process.kill(launcher, 0)) === null,
  };
}

/** The command prints it under its output. For a process in the background, the seat's next command does. */
export function leaveNotice({ file, background }: CommandRecord, text: string): void {
  writeFileSync(`${file}.${background ? "news" : "ended"}`, text);
}

/** For whichever of the seat's commands ends next. `folder` holds their records. */
export function leaveNews(folder: string, text: string): void {
  unlessGone(() => writeFileSync(join(folder, `${sha256(text).slice(0, 12)}.news`), text));
}

export function takeNotices(file: string): string[] {
  const due = namesIn(dirname(file)).filter((name) => name.endsWith(".news") || name === `${basename(file)}.ended`);
  return due.flatMap((name) => {
    const path = join(dirname(file), name);
    const text = unlessGone(() => readFileSync(path, "utf8"));
    rmSync(path, { force: true });
    return text ?? [];
  });
}

function namesIn(folder: string): string[] {
  return unlessGone(() => readdirSync(folder)) ?? [];
}

/** The server and several launchers work in one folder, and each may remove what another has just listed. */
function unlessGone<Result>(work: () => Result): Result | null {
  try {
    return work();
  } catch {
    return null;
  }
}
