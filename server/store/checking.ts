// When start-up checks the whole database for damage. That reads every page, so it takes longer with every stored run.
import { readFileSync, rmSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { replaceIfDamaged } from "./salvage";

/** A failing disk changes a file without changing its times, so a check holds only this long. */
const CHECK_HOLDS_MS = 24 * 60 * 60_000;

/** Skips the check if a server closed the file in order, and nothing has touched it since. */
export function checkDatabase(file: string): { wasDamaged: boolean; noteClosed(): Promise<void> } {
  const note = `${file}.checked`;
  const [at, state] = isFile(note) ? readFileSync(note, "utf8").split("\n") : [];
  rmSync(note, { force: true, recursive: true });
  const holds = state === stateOf(file) && Math.abs(Date.now() - Number(at)) < CHECK_HOLDS_MS;
  const checkedAt = holds ? at : Date.now();
  return {
    wasDamaged: !holds && replaceIfDamaged(file),
    noteClosed: () => writeFile(note, `${checkedAt}\n${stateOf(file)}`).catch(console.error),
  };
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}

function stateOf(file: string): string {
  const [main, log] = [file, `${file}-wal`].map((path) => statSync(path, { throwIfNoEntry: false }));
  return [main?.ino, main?.size, main?.ctimeMs, log?.size ?? 0].join();
}
