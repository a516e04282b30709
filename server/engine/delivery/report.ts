// The report folder. Kickoffs and checks' output are written there as they happen; the rest, when the run has ended.

import type { Dirent } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { rolePrompt } from "../../context/roles";
import type { RunResult } from "../../core/api/views";
import { wordedRun } from "../../core/api/worded-run";
import { type Call, describeAction } from "../../core/model/call";
import type { Run } from "../../core/model/run";
import { explanationOf } from "../../core/proof/account";
import { headCommit } from "../../core/proof/head";
import { answerOf, outcome, outputOf } from "../../core/proof/outcome";
import { isOverridden, shipGate } from "../../core/proof/ship-gate";
import { attemptRows } from "../../core/workflow/attempt-text";
import { isPushDue } from "../../core/workflow/publishing";
import { mask, maskKnown } from "../../policy/secrets";
import { ATTESTATION, envelopeOf, messageFor, statementOn } from "../../report/attestation";
import { type ReportParts, reportHtml } from "../../report/html";
import { goalPage, oraclePage, reportPage } from "../../report/pages";
import { planFiles } from "../../report/plan-pages";
import { MANIFEST, type Manifest, REPORT_FORMAT } from "../../report/schemas";
import { briefingsOf } from "../../store/briefings";
import { readCalls } from "../../store/calls";
import { readEvents } from "../../store/events";
import { readGrants } from "../../store/grants";
import { asideIf } from "../../system/aside";
import { sha256 } from "../../system/hash";
import { VERSION } from "../../system/install";
import { replaceFile } from "../../system/replace-file";
import { logName } from "../../workspace/checks/logs";
import { readLog } from "../../workspace/command";
import { orNull } from "../../workspace/git";
import { diff } from "../../workspace/repository";
import { secretsOf } from "../../workspace/sandbox/confine";
import { sign } from "../../workspace/signing-key";
import { withNoteMasked } from "../calls/audit";
import { type Engine, exclusively, runOf } from "../engine";

/** Null while the run goes on. */
export function resultOf(engine: Engine, run: Run): RunResult | null {
  const ended = outcome(run);
  const report = engine.home.report(run.id);
  const fault = isPushDue(run) && run.publishing?.fault;
  return (
    ended && {
      run: run.id,
      outcome: ended,
      reasons: shipGate(run),
      branch: run.branch,
      commit: headCommit(run),
      report,
      attempt: run.attempts?.lead,
      answer: answerOf(run) ?? undefined,
      output: outputOf(run),
      explanation: explanationOf(run) ?? undefined,
      pullRequest: run.pullRequest?.url,
      pullRequestFault: fault ? { error: fault.error, fix: fault.fix } : undefined,
    }
  );
}

/** A reader waits for the rewrite that an event has set off, and so never gets the report from before that event. */
export function withReport<Result>(
  engine: Engine,
  runId: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  return exclusively(engine, `${runId}/report`, () => work(engine.home.report(runId)));
}

export function writeReport(engine: Engine, runId: string): Promise<void> {
  return withReport(engine, runId, async (folder) => {
    const run = runOf(engine, runId);
    const calls = readCalls(engine.store, runId)
      .reverse()
      .map((call) => withNoteMasked(call, run));
    const events = readEvents(engine.store, { runId });
    // A brief quotes the owner's notes.
    const secrets = secretsOf(run);
    const deliveries = run.deliveries.map((delivery) => ({ ...delivery, text: mask(delivery.text, secrets) }));
    const trace = [
      ...events.map(({ seq, at, type, text }) => ({ at, type, seq, text })),
      ...calls.map((call) => ({ at: call.at, type: "call", call })),
      ...run.messages.map((message) => ({ at: message.at, type: "message", message })),
      ...deliveries.map((delivery) => ({ at: delivery.at, type: "delivery", delivery })),
    ].sort((a, b) => a.at.localeCompare(b.at));
    const { override, accepted, landed, seats, claims, verdicts } = wordedRun(run);
    const checks = run.checks.map((check) => ({ ...check, output: logName(check) }));
    const rehearsal = run.rehearsal !== null;
    const files = {
      "goal.md": goalPage(run),
      "status.json": json({
        format: REPORT_FORMAT,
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
        attempts: run.attempts && attemptRows(run),
      }),
      ...(await authorizationOf(engine, run, calls)),
      "trace.jsonl": trace.map((line) => `${JSON.stringify(line)}\n`).join(""),
      ...planFiles(run),
      ...Object.fromEntries(
        briefingsOf(engine.store, run).map(([id, each]) => [`context/${id}.json`, JSON.stringify(each)]),
      ),
      "oracle-report.md": oraclePage(run),
      "report.html": await htmlOf(run, { calls, events, ...(await partsOf(engine, run)) }),
      "report.md": reportPage(run, calls, logName),
      ...Object.fromEntries(seats.map((seat) => [`kickoffs/${seat.id}.role.md`, `${rolePrompt(run, seat)}\n`])),
    };
    for (const inner of new Set(Object.keys(files).map(dirname))) await mkdir(join(folder, inner), { recursive: true });
    for (const [name, text] of Object.entries(files)) await replace(folder, name, text);
    await writeSignedManifest(engine, folder, run);
  });
}

/** Where nothing can sign, the report is written all the same, and `muster verify` says that it is unsigned. */
async function writeSignedManifest({ home }: Engine, folder: string, run: Run): Promise<void> {
  const result = shipGate(run).length === 0 ? "PASSED" : isOverridden(run) ? "WARNED" : "FAILED";
  const manifest = await manifestOf(folder, run);
  const statement = statementOn(manifest, result);
  const signed = await sign(home, run.repo, messageFor(statement)).catch(console.error);
  const { [ATTESTATION]: _, ...files } = manifest.files;
  const envelope = signed && json(envelopeOf(statement, signed.signature));
  if (envelope) files[ATTESTATION] = sha256(envelope);
  await (envelope ? replace(folder, ATTESTATION, envelope) : rm(join(folder, ATTESTATION), { force: true }));
  await replace(folder, MANIFEST, sealManifest(json({ ...manifest, files })));
}

export async function writeManifest(folder: string, run: Run): Promise<void> {
  await replace(folder, MANIFEST, sealManifest(json(await manifestOf(folder, run))));
}

/** It lists every file that the folder now has. */
async function manifestOf(folder: string, run: Run): Promise<Manifest> {
  const { id, definition, base, branch, startedAt, endedAt, team, project } = run;
  const factory = run.factory ? { name: run.factory.name, values: run.factory.values } : undefined;
  const about = {
    run: id,
    hash: definition?.hash,
    base,
    commit: headCommit(run),
    checksFrom: run.checksFrom ?? undefined,
    branch,
    rehearsal: run.rehearsal !== null,
  };
  return {
    format: REPORT_FORMAT,
    muster: VERSION,
    ...about,
    startedAt,
    endedAt,
    team,
    project,
    factory,
    files: await hashFiles(folder),
    seal: "",
  };
}

/** The draft is outside the folder, all of which is hashed. */
function replace(folder: string, name: string, text: string): Promise<void> {
  return replaceFile(join(folder, name), text, `${folder}.part`);
}

/** A report with no more than this is laid out in a tenth of a second. */
const SMALL_REPORT = { patch: 50_000, claims: 20 };

function htmlOf(run: Run, parts: ReportParts): Promise<string> {
  const isLarge = parts.diff.patch.length > SMALL_REPORT.patch || run.claims.length > SMALL_REPORT.claims;
  return asideIf(isLarge, "report", reportHtml, run, parts);
}

/** Of each check's output, so many bytes from its end are in report.html. */
const SHOWN_OUTPUT = 8000;

async function partsOf(engine: Engine, run: Run): Promise<Pick<ReportParts, "diff" | "outputs">> {
  const outputs = new Map<string, string>();
  for (const check of run.checks) {
    const log = await readLog(join(engine.home.report(run.id), logName(check)), 0, SHOWN_OUTPUT);
    outputs.set(check.id, `${log.skipped > 0 ? "…\n" : ""}${log.text}`);
  }
  const changes = await diff(run.repo, run.base, headCommit(run)).catch(orNull);
  return { outputs, diff: maskKnown(changes ?? { patch: "", truncated: true, at: "" }, secretsOf(run)) };
}

/** Puts the manifest's own hash into its empty `seal`. */
export function sealManifest(manifest: string): string {
  return manifest.replace(/""\n}\n$/, `"${sha256(manifest)}"\n}\n`);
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
    "authorization.json": json({
      format: REPORT_FORMAT,
      run: run.id,
      grantedAt: at,
      expiresAt,
      revokedAt,
      covers,
      uses,
    }),
  };
}

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** By their paths in the folder. */
export async function filesIn(folder: string, wanted = (entry: Dirent): boolean => entry.isFile()): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => []);
  return entries
    .filter(wanted)
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}

/** Each file's SHA-256 but the manifest's. A file manager's own files are no part of a report. */
export async function hashFiles(folder: string): Promise<Record<string, string>> {
  const hashes: Record<string, string> = Object.create(null);
  for (const name of await filesIn(folder)) {
    if (name !== MANIFEST && basename(name) !== ".DS_Store") hashes[name] = sha256(await readFile(join(folder, name)));
  }
  return hashes;
}
