// Asking the user's own ColGREP. Left to itself it would index, and fetch a model and a runtime; here it does none of that.
import { readdir, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { plain } from "../../core/text";
import { type Env, workEnv } from "../../system/environment";
import type { Hit, Scope } from "./grep";

const Results = z.array(z.object({ unit: z.object({ file: z.string(), line: z.number(), signature: z.string() }) }));

/** It loads a model for each search. */
const TIMEOUT_MS = 15_000;
/** More than are shown, since some are private or gone from the worktree. */
const ASKED = 30;

/**
 * Null if it is not ready for `repo`, or fails. Its index is of the owner's checkout, so it only points the way: a
 * result counts if its first line is in the agent's copy of the file, and is cited from there.
 */
export async function colgrep(scope: Scope, repo: string, query: string): Promise<Hit[] | null> {
  const found = await ask(repo, query).catch(() => null);
  if (!found) return null;
  const allowed = found.filter(({ path }) => scope.allows(path));
  const files = await scope.read([...new Set(allowed.map(({ path }) => path))]);
  return allowed.flatMap(({ path, line, text }) => {
    const places = (files.get(path) ?? []).flatMap((own, index) =>
      text && own.includes(text) ? { path, line: index + 1, text: own } : [],
    );
    return places.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line)).slice(0, 1);
  });
}

async function ask(repo: string, query: string): Promise<Hit[] | null> {
  const [root, runtime] = await Promise.all([realpath(repo), onnxRuntime()]);
  if (!runtime) return null;
  // With an endpoint that is no address, a model that is not in the cache is an error instead of a download.
  const env: Env = { ...workEnv(), HF_ENDPOINT: "offline", ORT_DYLIB_PATH: runtime, NO_COLOR: "1" };
  const options = { cwd: root, env, extendEnv: false, input: "", timeout: TIMEOUT_MS };
  const run = async (...args: string[]): Promise<string> => (await execa("colgrep", args, options)).stdout;
  // It exits with 0 whether or not there is an index.
  if (!/^Index: /m.test(plain(await run("status", root)))) return null;
  const printed = await run("search", "--json", "--no-update", "-k", String(ASKED), "--", query, root);
  return Results.parse(JSON.parse(printed)).map(({ unit }) => ({
    path: relative(root, resolve(root, unit.file)),
    line: unit.line,
    text: unit.signature.trim().split("\n", 1)[0]?.trim() ?? "",
  }));
}

/** The library that the user names, or else the newest that ColGREP has fetched for them. */
async function onnxRuntime(): Promise<string | undefined> {
  if (process.env.ORT_DYLIB_PATH) return realpath(process.env.ORT_DYLIB_PATH);
  const cache = join(homedir(), ".cache/colgrep/onnxruntime");
  const newest = (await readdir(cache, { recursive: true }))
    .filter((path) => /libonnxruntime\.(so|dylib)$/.test(path))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))[0];
  return newest && join(cache, newest);
}
