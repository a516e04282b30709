import { expect } from "vitest";
import { test } from "../../e2e/support/test";
import { isHostOf, parseAddress, splitAddress } from "./address";
import { FORGES } from "./forges";
import { locateForge } from "./locate";
import { isMusters, marked } from "./voices";

test.for([
  ["git@Forge.invalid:team/sum.git", false, undefined, "https://forge.invalid", "team/sum"],
  [
    "ssh://git@forge.invalid:2222/team/sum",
    false,
    "https://forge.invalid/git/",
    "https://forge.invalid/git",
    "team/sum",
  ],
  [
    "http://me:secret@forge.invalid:3000/git/team/sum.git/",
    false,
    undefined,
    "http://forge.invalid:3000/git",
    "team/sum",
  ],
  ["https://forge.invalid/team/web/sum.git", true, undefined, "https://forge.invalid", "team/web/sum"],
  [
    "https://forge.invalid/git/team/web/sum.git",
    true,
    "https://forge.invalid/git",
    "https://forge.invalid/git",
    "team/web/sum",
  ],
])("the remote %s names its forge and its repository", ([remote, hasSubgroups, given, url, project]) => {
  expect(splitAddress(parseAddress(remote), hasSubgroups, given)).toEqual({ url, project });
});

test.for(["/srv/sum.git", "../sum", "file:///srv/sum.git", "./a:b"])("%s is on no forge", (remote) => {
  expect(parseAddress(remote)).toBeNull();
});

test.for([
  ["https://forge.invalid/git", "https://forge.invalid/git/a/b", true],
  ["https://forge.invalid", "git@forge.invalid:a/b", true],
  ["http://127.0.0.1:3000", "http://localhost:3000/a/b", true],
  ["http://127.0.0.1:3001", "http://127.0.0.1:3000/a/b", false],
  ["http://forge.invalid", "https://forge.invalid/a/b", false],
  ["http://forge.invalid", "git@forge.invalid:a/b", false],
  ["https://forge.invalid.other.invalid", "https://forge.invalid/a/b", false],
])("whether %s may get the token of %s", ([url, remote, expected]) => {
  expect(isHostOf(url, parseAddress(remote))).toBe(expected);
});

test("a project's file cannot name another host as its forge until the owner has said so", async ({ world }) => {
  const repo = world.repo({});
  world.git(repo, "remote", "add", "origin", "https://forge.invalid/team/sum.git");
  const locate = () => locateForge(repo, "origin", { kind: "forgejo", url: "https://other.invalid" });
  await expect(locate()).rejects.toThrow("does not send your token there");
  world.git(repo, "config", "muster.trustedForge", "https://other.invalid");
  expect(await locate()).toMatchObject({ kind: FORGES.gitea, url: "https://other.invalid", project: "team/sum" });
});

test("a remote that is a folder is said to be one, whatever forge the project's file names", async ({ world }) => {
  const repo = world.repo({});
  world.git(repo, "remote", "add", "origin", "/srv/sum.git");
  await expect(locateForge(repo, "origin", { url: "https://forge.invalid" })).rejects.toThrow("is a folder");
});

test("Muster knows its own comment, and does not take a reply that quotes it for one", () => {
  const own = marked("Done.", "a1-0");
  expect(isMusters({ text: own.replaceAll("\n", "\r\n") })).toBe(true);
  expect(isMusters({ text: `No.\n\n${own.replace(/^/gm, "> ")}` })).toBe(false);
});
