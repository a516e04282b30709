// The report folder. Kickoffs and checks' output are written there as they happen; the rest, when the run has ended.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { rolePrompt } from "../context/roles";
import type { RunResult } from "../core/api";
import { type Call, describeAction } from "../core/call";
import { planFiles } from "../core/plan-report";
import { goalPage, oraclePage, reportPage } from "../core/report-text";
import type { Check, Run } from "../core/run";
import { answerOf, headCommit, outcome, outputOf, shipGate } from "../core/ship-gate";
import { short } from "../core/text";
import { readCalls } from "../store/calls";
import { readEvents } from "../store/events";
import { readGrants } from "../store/grants";
import { VERSION } from "../system/install";
import { type Engine, exclusively, runOf } from "./engine";

const MANIFEST = "run-manifest.json";
/** Of `run-manifest.json` and `status.json`. */
const FORMAT = 1;

export function logName(check: Check): string {
  const where = check.seat ?? (check.claim ? short(check.commit) : "base");
  return `checks/${where}-${check.name.replace(/[^\w-]+/g, "_")}-${check.id}.log`;
}

/** Null while the run goes on. */
export function resultOf(engine: Engine, run: Run): RunResult | null {
  const ended = outcome(run);
  const report = engine.home.report(run.id);
  return (
    ended && {
      run: run.id,
      outcome: ended,
      reasons: shipGate(run),
      branch: run.branch,
      commit: headCommit(run),
      report,
      answer: answerOf(run) ?? undefined,
      output: outputOf(run),
    }
  );
}

export function writeReport(engine: Engine, runId: string): Promise<void> {
  return exclusively(engine, `${runId}/report`, async () => {
    const run = runOf(engine, runId);
    const folder = engine.home.report(runId);
    const calls = (await readCalls(engine.store, runId)).reverse();
    const trace = [
      ...(await readEvents(engine.store, { runId })).map(({ seq, at, type, text }) => ({ at, type, seq, text })),
      ...calls.map((call) => ({ at: call.at, type: "call", call })),
      ...run.messages.map((message) => ({ at: message.at, type: "message", message })),
      ...run.deliveries.map((delivery) => ({ at: delivery.at, type: "delivery", delivery })),
    ].sort((a, b) => a.at.localeCompare(b.at));
    const { override, accepted, landed, seats, claims, verdicts, base, team, project, startedAt, endedAt } = run;
    const checks = run.checks.map((check) => ({ ...check, output: logName(check) }));
    const rehearsal = run.rehearsal !== null;
    const files = {
      "goal.md": goalPage(run),
      "status.json": json({
        format: FORMAT,
        ...resultOf(engine, run),
        rehearsal,
        sandbox: run.sandbox,
        override,
        accepted,
        landed,
        seats,
        claims,
        checks,
        verdicts,
      }),
      ...(await authorizationOf(engine, run, calls)),
      "trace.jsonl": trace.map((line) => `${JSON.stringify(line)}\n`).join(""),
      ...planFiles(run),
      "oracle-report.md": oraclePage(run),
      "report.md": reportPage(run, calls, logName),
      ...Object.fromEntries(seats.map((seat) => [`kickoffs/${seat.id}.role.md`, `${rolePrompt(run, seat)}\n`])),
    };
    await mkdir(join(folder, "kickoffs"), { recursive: true });
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
    const about = {
      run: runId,
      hash: run.definition?.hash,
      base,
      commit: headCommit(run),
      branch: run.branch,
      rehearsal,
      startedAt,
      endedAt,
      team,
      project,
    };
    await writeFile(
      join(folder, MANIFEST),
      json({ format: FORMAT, muster: VERSION, ...about, files: await hashFiles(folder) }),
    );
  });
}

/** The window of pre-approval as it stands, with the calls that it let through. */
async function authorizationOf(engine: Engine, run: Run, calls: Call[]): Promise<Record<string, string>> {
  const [grant] = run.authorization ? await readGrants(engine.store, { id: run.authorization.id }) : [];
  if (!grant) return {};
  const { covers, at, expiresAt, revokedAt } = grant;
  const uses = calls
    .filter(({ state, judgement }) => state === "allowed" && judgement.grants.includes(grant.id))
    .map((call) => ({ at: call.at, seat: call.seat, call: describeAction(call.action) }));
  return {
    "authorization.json": json({ format: FORMAT, run: run.id, grantedAt: at, expiresAt, revokedAt, covers, uses }),
  };
}

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Each file's SHA-256, by its path in the folder. */
async function hashFiles(folder: string): Promise<Record<string, string>> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const names = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  const hashes: Record<string, string> = {};
  for (const name of names.filter((path) => path !== MANIFEST).sort()) {
    hashes[name] = createHash("sha256")
      .update(await readFile(join(folder, name)))
      .digest("hex");
  }
  return hashes;
}
