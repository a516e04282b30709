// The record of the services that one seat or check has, and the variables that lead its commands to them.
import { existsSync, readFileSync } from "node:fs";
import { z } from "zod";
import { Service, variablesOf } from "../../core/model/project";
import { shellQuote } from "../../core/text";
import { VARIABLE } from "../../policy/shell/variables";
import type { Home } from "../../system/home";
import type { WorkspaceRun } from "../run-place";

export const Copy = Service.extend({ port: z.int(), folder: z.string() });
export type Copy = z.infer<typeof Copy>;

/** It is written before anything starts, and removed once all has ended, so whoever finds one can clear it away. */
export const Copies = z.object({ id: z.string(), worktree: z.string(), services: z.array(Copy) });
export type Copies = z.infer<typeof Copies>;

export function recordFile(home: Home, run: Pick<WorkspaceRun, "id">, seat: string): string {
  return home.shell(run.id, seat, "services.json");
}

export function readCopies(home: Home, run: Pick<WorkspaceRun, "id">, seat: string): Copies | null {
  const file = recordFile(home, run, seat);
  return existsSync(file) ? Copies.parse(JSON.parse(readFileSync(file, "utf8"))) : null;
}

export function copiesOf(home: Home, run: WorkspaceRun, seat: string): Copy[] {
  return readCopies(home, run, seat)?.services ?? [];
}

export function copyVariables({ id, services }: Copies): Record<string, string> {
  const own = services.flatMap((copy) => [
    [variablesOf(copy).port, String(copy.port)],
    [variablesOf(copy).folder, copy.folder],
  ]);
  return { MUSTER_COPY: id, ...Object.fromEntries(own) };
}

/** Shell code, so that the project's variables are set inside the sandbox, and cannot bear on the programs that make it. */
export function projectExports(home: Home, run: WorkspaceRun, seat: string): string {
  const copies = readCopies(home, run, seat);
  const given = Object.entries(copies ? copyVariables(copies) : {}).map(
    ([name, value]) => `${name}=${shellQuote(value)}`,
  );
  const own = Object.entries(run.project.env ?? {}).map(([name, value]) => `${name}=${expanding(value)}`);
  return [...given, ...own].map((assignment) => `export ${assignment}; `).join("");
}

/** One word, in which only `$NAME` and `${NAME}` are not text. */
function expanding(value: string): string {
  const quoted = value.replaceAll("'", "'\\''");
  return `'${quoted.replace(VARIABLE, (_, braced?: string, bare = "") => `'"\${${braced ?? bare}}"'`)}'`;
}
