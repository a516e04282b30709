import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchRepo } from "../../e2e/support/commits";
import { copyEntries } from "../system/file-names";
import { withoutEncryption } from "./encrypted";
import { git } from "./git";
import { withoutWithdrawn } from "./history";
import { clearStaleLocks } from "./locks";
import { commitAsOwner } from "./owner-commit";
import { diff } from "./repository";
import { restoreWork } from "./restoring";
import { commitTree, currentTree, identityOf, surveyWorktree } from "./snapshot";
import { checkOutSubmodules } from "./submodules";
import { addWorktree, copyIgnored } from "./worktrees";

const { dir, repo } = await scratchRepo();
const env = { PATH: process.env.PATH, HOME: dir, ...identityOf("a") };
const sh = (cwd, script) => execFileSync("bash", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();

sh(
  repo,
  String.raw`
  git init -q ../lib; (cd ../lib; echo lib > lib.js; echo more > more.js; git add .; git commit -qm lib)
  git -c protocol.file.allow=always submodule -q add "$PWD/../lib" lib
  mkdir src vault; echo a > src/a.js; echo b > src/b.js; echo c > c.js; echo uvqqra > vault/old
  printf 'one\r\ntwo\r\n' > dos.txt; printf 'one\r\ntwo\n' > mixed.bat; echo old > $'caf\xe9.md'
  printf 'out/\n*.local\n.env\n' > .gitignore; git add .; git commit -qm start
  printf '*.txt text eol=lf\n*.bat text eol=crlf\nvault/* filter=turn\n*.js filter=words\n' > .gitattributes
  git add .gitattributes; git commit -qm attributes
  for way in clean smudge; do git config filter.turn.$way 'tr a-z n-za-m'; git config filter.words.$way 'sed s/Id:/Id/'; done
  echo TOKEN=owner > .env`,
);
const base = sh(repo, "git rev-parse HEAD");
const owner = { repo, target: base };
let count = 0;

async function setUp() {
  const worktree = await addWorktree(repo, join(dir, `seat ${++count}`), base);
  await checkOutSubmodules({ repo, store: repo, base, mirrors: dir }, base, worktree.path);
  await copyIgnored(repo, worktree.path, [".env"]);
  sh(worktree.path, "mkdir out; echo built > out/built; echo made > made-by-set-up; echo '//' >> c.js");
  const setupTree = await currentTree(worktree, { base, setupTree: null, copy: [".env"], owner });
  const clock = () => {
    writeFileSync(join(dir, "clock"), "tick");
    return statSync(join(dir, "clock")).ctimeMs;
  };
  const since = clock();
  while (clock() === since);
  return { worktree, baseline: { base, setupTree, copy: [".env"], owner }, since };
}

/** Each file's mode and content, by a path with one character for each byte. */
function filesIn(root, folder = "") {
  const at = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
  return readdirSync(at(folder), "latin1").flatMap((name) => {
    const [path, stats] = [join(folder, name), lstatSync(at(join(folder, name)))];
    if (name === ".git") return [];
    if (stats.isDirectory()) return filesIn(root, path);
    return [
      [path, stats.isSymbolicLink() ? readlinkSync(at(path)) : `${stats.mode & 0o100} ${readFileSync(at(path))}`],
    ];
  });
}

const differing = (before, after) =>
  [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path)).sort();

const DEEDS = [
  "echo edit >> src/a.js",
  "rm -f src/b.js",
  "chmod +x src/a.js",
  "echo edit >> c.js",
  "rm -rf src/b.js; mkdir src/b.js; echo inner > src/b.js/inner",
  "ln -sfn /nowhere link",
  String.raw`echo odd > $'new\nline "quoted" *.md'`,
  String.raw`echo edit >> $'caf\xe9.md'; echo new > $'\xff.md'`,
  String.raw`printf 'one\ntwo\n' > dos.txt`,
  "touch dos.txt mixed.bat",
  "mkdir -p web; (cd web; git init -q; echo 1 > app.js)",
  "mkdir -p api/deep; (cd api; git init -q; echo 1 > a.js; git add a.js; git commit -qm one || :; cd deep; git init -q; echo 2 > b.js)",
  "echo edit >> lib/lib.js",
  "echo new > lib/new.js",
  "(cd lib; echo own >> more.js; git commit -qam own)",
  "echo notes > notes.local",
  "echo mine > out/mine",
  "echo EXTRA=1 >> .env",
  "echo plain > vault/new",
  "echo plain > vault/old",
  "git update-index --assume-unchanged src/a.js; echo hidden >> src/a.js",
  "git add -A 2>/dev/null && git commit -qm all || :",
];

test("each difference from the starting point is in the claim or is named, nothing else is, and all can be restored", async () => {
  const property = fc.asyncProperty(fc.shuffledSubarray(DEEDS, { minLength: 3, maxLength: 9 }), async (deeds) => {
    const { worktree, baseline, since } = await setUp();
    const before = new Map(filesIn(worktree.path));
    sh(worktree.path, deeds.join("\n"));
    const after = new Map(filesIn(worktree.path));

    const { tree, left } = await surveyWorktree(worktree, baseline, since);
    const listed = await git(repo, ["diff-tree", "-r", "-z", "--name-only", base, tree], { encoding: "latin1" });
    const isNamed = (path) =>
      left.some((each) => path === each.path || (each.path.endsWith("/") && path.startsWith(each.path)));
    const claimed = listed.split("\0").filter(Boolean).sort();
    expect(claimed).toEqual(differing(before, after).filter((path) => !isNamed(path)));
    expect(claimed.filter((path) => /^(vault|lib|out)/.test(path))).toEqual([]);
    expect(left.filter(({ path }) => /^(web\/app|api\/a\.js|src|c\.js|dos|mixed|made)/.test(path))).toEqual([]);

    const folder = join(dir, `kept ${count}`);
    await copyEntries(
      worktree.path,
      folder,
      left.flatMap(({ entries }) => entries),
      true,
    );
    const ref = await commitTree(worktree, tree, { message: "saved", author: "a" });
    const again = await setUp();
    expect(await restoreWork(again.worktree, { from: base, ref, folder })).toEqual([]);
    expect(differing(new Map(filesIn(again.worktree.path)), after)).toEqual([]);
    expect(existsSync(join(again.worktree.path, "api/.git/HEAD"))).toBe(after.has("api/a.js"));
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 7),
    numRuns: Number(process.env.RUNS ?? 5),
    examples: [[DEEDS], [[]]],
    endOnFailure: true,
  });
});

test("what is left out is named with its reason, and what tools can make again is not", async () => {
  const { worktree, baseline, since } = await setUp();
  sh(
    worktree.path,
    `mkdir -p uploads web node_modules/x src/__pycache__ out/cargo; (cd web; git init -q; echo 1 > app.js)
    touch node_modules/x/i.js src/__pycache__/a.pyc out/cargo/CACHEDIR.TAG a.local; rm lib/more.js
    echo plain > vault/new; : > .gitattributes; cp "${repo}/.env" .env`,
  );
  const { left } = await surveyWorktree(worktree, baseline, since);
  expect(Object.fromEntries(left.map(({ path, why }) => [path, why]))).toEqual({
    "a.local": "ignored",
    "uploads/": "empty",
    "vault/new": "encrypted",
    "web/.git/": "repository",
    "lib/more.js": "submodule",
  });
});

test.each([
  ["a file", "echo x > key.pem; git add key.pem", "git rm -q key.pem", ["key.pem"]],
  ["a token", "echo 'use(\"ghp_0123456789abcdefghij\")' >> src/a.js", "echo b > src/a.js", ["src/a.js"]],
  ["a known value", "echo 'open(\"sesame-open\")' >> src/a.js", "echo b > src/a.js", ["src/a.js"]],
  ["ordinary code", "echo first >> src/a.js", "echo second > src/a.js", []],
])("history that held %s is squashed only if that may be a secret", async (_, first, second, withdrawn) => {
  const worktree = await addWorktree(repo, join(dir, `seat ${++count}`), base);
  const head = sh(worktree.path, `${first}; git commit -qam 1; ${second}; git commit -qam 2; git rev-parse HEAD`);
  const history = { repo, settled: [base], secrets: ["sesame-open"], setupTree: null, message: "feat: x", author: "a" };
  const made = await withoutWithdrawn(worktree, head, history);
  expect(made.withdrawn).toEqual(withdrawn);
  expect(sh(repo, `git rev-list --count ${base}..${made.commit}`)).toBe(withdrawn.length > 0 ? "1" : "2");
  expect(sh(repo, `git diff ${head} ${made.commit}`)).toBe("");
});

test("an agent's git and the landing's commit work in a worktree that lacks the key of the owner's filter", async () => {
  const locked = join(dir, "locked");
  sh(
    dir,
    `git init -q locked; cd locked; echo '*.env filter=git-crypt diff=git-crypt' > .gitattributes; echo 1 > a.env
    git add .; git commit -qm start; echo 2 > a.env; git config diff.git-crypt.textconv false
    git config filter.git-crypt.clean false; git config filter.git-crypt.required true`,
  );
  expect(() => sh(locked, "git diff")).toThrow("clean filter 'git-crypt' failed");
  const options = { cwd: locked, env: { ...env, ...(await withoutEncryption(locked)) } };
  expect(String(execFileSync("git", ["diff"], options))).toContain("+2");
  const [tip, tree] = [
    sh(locked, "git rev-parse HEAD"),
    sh(locked, "echo b > b; git -c filter.git-crypt.clean=cat add b; git -c filter.git-crypt.clean=cat write-tree"),
  ];
  const draft = { repo: locked, scratch: join(dir, "landing"), ref: "HEAD", tip, tree, message: "feat: more" };
  expect(sh(locked, `git log -1 --format=%s ${await commitAsOwner(draft)}`)).toBe("feat: more");
});

test("a lock is cleared if a dead git left it, and named while a git is at work", async () => {
  const worktree = await addWorktree(repo, join(dir, `seat ${++count}`), base);
  const lock = join(worktree.gitDir, "index.lock");
  writeFileSync(lock, "");
  const running = spawn("git", ["hash-object", "--stdin"], { cwd: worktree.path });
  await once(running, "spawn");
  await expect(clearStaleLocks(worktree, "work")).rejects.toThrow(lock);
  running.stdin.end();
  await once(running, "exit");
  await clearStaleLocks(worktree, "work");
  expect(existsSync(lock)).toBe(false);
});

test("a huge file is named in a diff and leaves room for the others, and a huge diff is cut", async () => {
  const worktree = await addWorktree(repo, join(dir, `seat ${++count}`), base);
  const treeAfter = (script) => sh(worktree.path, `${script}; git add big* z*; git write-tree`);
  const one = await diff(repo, base, treeAfter("seq 700000 > big.csv; echo last > z.md"));
  expect(one).toMatchObject({ truncated: false, patch: expect.stringMatching(/big\.csv differ.*\+last/s) });
  expect((await diff(repo, base, treeAfter("seq 300000 | tee big1 big2 > big3"))).truncated).toBe(true);
});
