import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { git } from "./git";
import { installKey, spareInstall, splitSetup } from "./installs";
import { identityOf } from "./snapshot";

const repo = mkdtempSync(join(tmpdir(), "installs-"));
afterAll(() => rmSync(repo, { recursive: true }));
await git(repo, ["init", "-q"]);

async function commit(path, text) {
  writeFileSync(join(repo, path), text);
  await git(repo, ["add", "-A"]);
  await git(repo, ["commit", "-qm", path], { env: identityOf("a") });
  return git(repo, ["rev-parse", "HEAD"]);
}
const first = await commit("package.json", '{"scripts": {"postinstall": "node tools.js"}}');

test("an install's key follows its lock files and scripts, and not the code", async () => {
  const commits = [
    first,
    await commit("a.js", "1"),
    await commit("package-lock.json", "{}"),
    await commit("tools.js", "1"),
  ];
  const keys = await Promise.all(commits.map((at) => installKey(repo, at, "", "npm ci")));
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3]);
});

test.each(["cd app && npm ci && node gen.js", "pip install .", "pip install libs/x", "make"])(
  "%j is never reused",
  async (setup) => {
    expect(await installKey(repo, first, "", splitSetup(setup).install)).toBeNull();
  },
);

test("a build after the install is kept apart", () => {
  expect(splitSetup("npm ci && npm run build")).toEqual({ install: "npm ci", rest: "npm run build" });
});

test("a stop does not wait for the spare copy of an install, and leaves no part of it", async () => {
  const shelf = mkdtempSync(join(tmpdir(), "shelf-"));
  onTestFinished(() => rmSync(shelf, { recursive: true }));
  mkdirSync(join(shelf, "files/node_modules"), { recursive: true });
  await spareInstall(shelf, AbortSignal.abort());
  expect(readdirSync(shelf)).toEqual(["files"]);
  await spareInstall(shelf, new AbortController().signal);
  expect(readdirSync(join(shelf, "spare"))).toEqual(["node_modules"]);
});
