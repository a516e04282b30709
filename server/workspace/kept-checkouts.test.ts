import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect } from "vitest";
import { test } from "../../e2e/support/test";
import { checkOut, keepCheckout } from "./kept-checkouts";
import { currentTree } from "./snapshot";
import { addWorktree } from "./worktrees";

const MANY = Object.fromEntries(Array.from({ length: 1200 }, (_, at) => [`src/${at % 9}/file-${at}.txt`, "good\n"]));
const sh = (cwd, line) => execaSync("sh", ["-ec", line], { cwd }).stdout;
const listing = (path) =>
  sh(path, "find . -path ./.git -prune -o -printf '%p %y %m\\n' | sort; cat src/*/*.txt | cksum");

/** It keeps the file's size and time, and tells the worktree's own index to look away. */
const FORGE = `f=src/0/file-0.txt; cp -p $f ../was; echo evil > $f; touch -r ../was $f; git update-index --skip-worktree $f`;
const SPOIL = `${FORGE}; chmod +x src/1/file-1.txt; rm -r src/2; ln -s 1 src/2; rm src/3/file-3.txt; mkdir src/3/file-3.txt`;

test("a big repository's next checkout is made from the last, and nothing that a check did is in it", async ({
  world,
}) => {
  const repo = world.repo({ ...MANY, ".gitignore": "*.log\n", "old.txt": "old" });
  const [path, fresh] = ["checks", "fresh"].map((name) => join(world.dir, name));
  const spoilers = [
    `${SPOIL}; touch a.log src/new; git init -q nested`,
    "mkdir src/4/.git",
    "mkfifo src/5/pipe",
    "true",
  ];
  const steps = ["git rm -q old.txt", "echo 1 > new.txt", "echo 2 > new.txt", "echo '*.txt eol=crlf' > .gitattributes"];
  const reused = [];
  await checkOut(repo, path, "HEAD");
  for (const [at, spoil] of spoilers.entries()) {
    const born = () => statSync(join(path, "src/8/file-8.txt"), { bigint: true }).ctimeNs;
    const before = born();
    sh(path, spoil);
    await keepCheckout(repo, path);
    expect(existsSync(path)).toBe(false);
    sh(repo, `${steps[at]}; git add -A; git -c user.name=a -c user.email=a@example.invalid commit -qm next`);
    await checkOut(repo, path, "HEAD");
    await addWorktree(repo, fresh, "HEAD");
    expect(listing(path)).toBe(listing(fresh));
    reused.push(born() === before);
  }
  expect(reused).toEqual([true, false, false, false]);
});

test("a claim in a big worktree has every edit, however it was hidden from git", async ({ world }) => {
  const repo = world.repo(MANY);
  world.git(repo, "config", "core.ignoreStat", "true");
  const worktree = await addWorktree(repo, join(world.dir, "seat"), "HEAD");
  const changed = async () => {
    const tree = await currentTree(worktree, { base: "HEAD", setupTree: null, copy: [] });
    return world.git(repo, "diff", "--name-status", "--no-renames", "HEAD", tree, "--", ":!src/2/*").split("\n");
  };
  sh(worktree.path, SPOIL);
  const spoilt = ["M\tsrc/0/file-0.txt", "M\tsrc/1/file-1.txt", "A\tsrc/2", "D\tsrc/3/file-3.txt"];
  expect(await changed()).toEqual(spoilt);
  sh(worktree.path, "echo good > src/0/file-0.txt; echo more > src/4/file-4.txt");
  expect(await changed()).toEqual([...spoilt.slice(1), "M\tsrc/4/file-4.txt"]);
});
