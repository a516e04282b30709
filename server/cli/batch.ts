// `muster batch`: start, retry or stop a batch, and follow it until it has shipped or is held.

import { randomUUID } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { decodeText } from "../core/decoding";
import { Problem } from "../core/errors";
import { LIMITS } from "../core/limits";
import type { BatchView } from "../core/model/batch";
import { headline, plain } from "../core/text";
import { signInLink } from "./client";
import { connect } from "./connection";
import { surviveHangUp } from "./hang-up";
import { pathFrom } from "./launch-paths";
import { withServer } from "./own-server";
import { launchInput, type RunFlags, valuesOf } from "./run-flags";

export type BatchFlags = Pick<RunFlags, "profile" | "limit" | "rehearse" | "unattended" | "private" | "json"> & {
  parallel?: number;
};
export type RetryFlags = { row?: number; set?: string[]; json?: boolean };

const POLL_MS = 500;

export async function start(factory: string, given: string, dir: string, flags: BatchFlags): Promise<number> {
  const file = pathFrom(dir, given);
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile()) throw new Problem(`There is no file at ${file}.`, "Check the path.");
  if (found.size > LIMITS.file)
    throw new Problem(`${file} is larger than ${LIMITS.file} bytes.`, "Divide it among several batches.");
  const choices = await launchInput(dir, { ...flags, factory, team: "pair", allowFor: 1 });
  return follow(
    "/api/batches",
    { ...choices, parallel: flags.parallel, file, table: decodeText(readFileSync(file)) },
    flags,
  );
}

export function retry(id: string, flags: RetryFlags): Promise<number> {
  return follow(
    `/api/batches/${encodeURIComponent(id)}/retry`,
    { line: flags.row, values: flags.set && valuesOf(flags.set) },
    flags,
  );
}

export async function stop(id: string, { json }: { json?: boolean }): Promise<void> {
  const batch = await withServer((server) => server.call<BatchView>(`/api/batches/${encodeURIComponent(id)}/stop`, {}));
  console.log(json ? JSON.stringify(batch) : plain(describe(batch)));
}

/** Gives the exit code. */
async function follow(path: string, body: object, { json, unattended }: BatchFlags): Promise<number> {
  surviveHangUp();
  const { persist, release } = await connect(resolve("."), console.error);
  try {
    const command = randomUUID();
    let batch = await persist((server) => server.call<BatchView>(path, body, command));
    const own = `/api/batches/${batch.id}`;
    for (const signal of ["SIGINT", "SIGTERM"])
      process.once(signal, () => persist((server) => server.call(`${own}/stop`, {})).catch(() => {}));
    if (batch.ignored.length > 0)
      console.error(plain(`These columns are not inputs, so they are ignored: ${batch.ignored.join(", ")}.`));
    if (!unattended)
      console.error(`Watch and approve at ${await persist((server) => signInLink(server, `/batch/?id=${batch.id}`))}`);
    const shown = new Set<string>();
    for (; batch.state === "running"; batch = await persist((server) => server.call<BatchView>(own))) {
      const lines = batch.rows
        .filter(({ state }) => state !== "waiting")
        .map(({ line, stage, state }) => `Row ${line}, in stage ${stage}: ${state}`);
      for (const line of lines) if (!shown.has(line) && shown.add(line)) console.error(line);
      await delay(POLL_MS);
    }
    console.log(json ? JSON.stringify(batch) : plain(describe(batch)));
    return batch.state === "shipped" ? 0 : 1;
  } finally {
    await release();
  }
}

function describe({ id, state, rows }: BatchView): string {
  const lines = rows.map(
    (row) =>
      `  row ${row.line}  ${row.state.padEnd(7)}  ${[row.run, headline(row.detail, 200)].filter(Boolean).join("  ")}`,
  );
  return [
    `Batch ${id}: ${state}`,
    ...lines,
    ...(state === "shipped" ? [] : [`To go on: muster batch retry ${id}`]),
  ].join("\n");
}
