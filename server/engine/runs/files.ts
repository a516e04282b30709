// A run's files as the owner reads them: its artifacts, any one file, and what evidence points to.

import { createHmac } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { extname, join } from "node:path";
import type { Artifact, FileView, Reference } from "../../core/api/views";
import { decodeText } from "../../core/decoding";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import type { Run } from "../../core/model/run";
import { headCommit } from "../../core/proof/head";
import { referenceOf } from "../../core/proof/references";
import { maskKnown } from "../../policy/secrets";
import { git, gitBytes, orNull } from "../../workspace/git";
import { changedFiles, filesAt, readFileAt } from "../../workspace/repository";
import { secretsOf } from "../../workspace/sandbox/confine";
import { baselineOf, currentTree } from "../../workspace/snapshot";
import { openWorktree } from "../../workspace/worktrees";
import { filesIn, withReport } from "../delivery/report";
import { type Engine, runOf } from "../engine";

const REPORT = "report";

const IMAGES: Record<string, string> = {
  png: "png",
  jpg: "jpeg",
  jpeg: "jpeg",
  gif: "gif",
  webp: "webp",
  avif: "avif",
  svg: "svg+xml",
};
const KINDS: Record<string, FileView["kind"]> = {
  md: "markdown",
  markdown: "markdown",
  json: "json",
  html: "html",
  htm: "html",
  log: "text",
};

const OBJECT_ID = /^[0-9a-f]{40,64}$/;

const extensionOf = (path: string): string => extname(path).slice(1).toLowerCase();

/** What the run has made that is worth a preview, then its report. */
export async function artifactsOf(engine: Engine, runId: string): Promise<Artifact[]> {
  const run = runOf(engine, runId);
  const at = headCommit(run);
  const made = (await changedFiles(run.repo, run.base, at)).filter(
    ({ status, path }) => status !== "deleted" && Object.hasOwn({ ...IMAGES, ...KINDS }, extensionOf(path)),
  );
  return [
    ...made.map(({ path }) => ({ at, path })),
    ...(await withReport(engine, runId, filesIn)).map((path) => ({ at: REPORT, path })),
  ];
}

/** `content` is null for a file past the limit. */
export async function readArtifact(
  engine: Engine,
  runId: string,
  { at, path }: Artifact,
): Promise<{ bytes: number; content: Buffer | null }> {
  const { repo } = runOf(engine, runId);
  const missing = new Problem(`There is no file ${path} there.`, "Choose another file.", "not-found");
  if (at === REPORT) {
    return withReport(engine, runId, async (folder) => {
      if (!(await filesIn(folder)).includes(path)) throw missing;
      const { size } = await stat(join(folder, path));
      return { bytes: size, content: size > LIMITS.preview ? null : await readFile(join(folder, path)) };
    });
  }
  const name = `${at}:${path}`;
  if (!OBJECT_ID.test(at) || (await git(repo, ["cat-file", "-t", name]).catch(orNull)) !== "blob") throw missing;
  const bytes = Number(await git(repo, ["cat-file", "-s", name]));
  return { bytes, content: bytes > LIMITS.preview ? null : await gitBytes(repo, name) };
}

/** `framed` is the origin from which HTML is served, or null to give only its source. */
export async function fileView(
  engine: Engine,
  runId: string,
  file: Artifact,
  framed: string | null,
): Promise<FileView> {
  const { bytes, content } = await readArtifact(engine, runId, file);
  const extension = extensionOf(file.path);
  if (!content) return { kind: "too-large", bytes };
  if (Object.hasOwn(IMAGES, extension))
    return { kind: "image", bytes, url: `data:image/${IMAGES[extension]};base64,${content.toString("base64")}` };
  if (content.subarray(0, 8000).includes(0)) return { kind: "binary", bytes };
  const kind = (Object.hasOwn(KINDS, extension) && KINDS[extension]) || "text";
  const address = [runId, file.at, frameKey(engine, runId, file.at), ...file.path.split("/")]
    .map(encodeURIComponent)
    .join("/");
  const text = maskKnown(decodeText(content), secretsOf(runOf(engine, runId)));
  return { kind, bytes, text, url: kind === "html" && framed ? `${framed}/${address}` : undefined };
}

export async function fileBytes(engine: Engine, runId: string, file: Artifact): Promise<Buffer> {
  const { content } = await readArtifact(engine, runId, file);
  if (content) return content;
  throw new Problem(`${file.path} is too large to download here.`, "Take it from the repository or the report folder.");
}

/** Lets a framed page read the files of its own commit, and nothing else. */
export function frameKey(engine: Engine, runId: string, at: string): string {
  return createHmac("sha256", engine.secret).update(`frame/${runId}/${at}`).digest("base64url");
}

/** For each message and claim that has evidence, by its id. */
export async function referencesOf(engine: Engine, runId: string): Promise<Record<string, Reference[]>> {
  const run = runOf(engine, runId);
  const listings = new Map<string, Set<string>>();
  const found: Record<string, Reference[]> = {};
  for (const item of [...run.messages, ...run.claims].filter(({ evidence }) => evidence.length > 0)) {
    const author = "from" in item ? item.from : item.seat;
    const seen = "commit" in item ? item.commit : item.seen;
    // git clears away a tree that no commit holds, in the end.
    const isKept = seen !== undefined && (listings.has(seen) || (await holdsTree(run.repo, seen)));
    const at = isKept ? seen : lastCommitOf(run, author);
    const paths = listings.get(at) ?? new Set((await filesAt(run.repo, at).catch(orNull))?.paths);
    listings.set(at, paths);
    const worktree = run.seats.find(({ id }) => id === author)?.worktree ?? run.repo;
    const references = item.evidence.map((entry) => referenceOf(run, entry, { at, paths, worktree, time: item.at }));
    found[item.id] = isKept
      ? await Promise.all(references.map((each) => withLine(run, each)))
      : references.map(withoutLine);
  }
  return found;
}

/** A seat's files as they are now or, once its worktree is gone, as it last had them. */
export async function treeOf(run: Run, author: string): Promise<string> {
  const seat = run.seats.find(({ id }) => id === author);
  const worktree = seat?.commit && (await openWorktree(run.repo, seat.worktree).catch(orNull));
  if (seat && worktree) return currentTree(worktree, baselineOf(run, seat));
  return lastCommitOf(run, author);
}

function lastCommitOf(run: Run, author: string): string {
  const seat = run.seats.find(({ id }) => id === author);
  return run.claims.findLast((claim) => claim.seat === author)?.commit ?? seat?.commit ?? headCommit(run);
}

async function holdsTree(repo: string, id: string): Promise<boolean> {
  return OBJECT_ID.test(id) && (await git(repo, ["cat-file", "-e", `${id}^{tree}`]).catch(orNull)) !== null;
}

/** In other files than its author saw, a line would be a guess, and so would a file's being missing. */
function withoutLine(reference: Reference): Reference {
  if (reference.kind === "missing") return { kind: "words" };
  return reference.kind === "file" ? { ...reference, line: null } : reference;
}

async function withLine(run: Run, reference: Reference): Promise<Reference> {
  if (reference.kind !== "file" || reference.line === null) return reference;
  const lines = (await readFileAt(run.repo, reference.at, reference.path))?.replace(/\n$/, "").split("\n").length ?? 0;
  return reference.line >= 1 && reference.line <= lines
    ? reference
    : { kind: "missing", why: `That file ends at line ${lines}` };
}
