import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import { afterAll, expect, test, vi } from "vitest";
import { buildsOnDropped } from "./github";
import { land } from "./landing";
import { bridgeTo, mergeAside } from "./merging";

const dir = realpathSync(mkdtempSync(join(tmpdir(), "landing é-")));
afterAll(() => rmSync(dir, { recursive: true }));
writeFileSync(join(dir, ".gitconfig"), "[user]\nname = Owner\nemail = owner@example.invalid\n");
vi.stubEnv("HOME", dir);

/** A repository after `setup`, and a run whose `work` is committed on top of that. Both are shell lines. */
function project(setup = "true", work = "echo 2 > a") {
  const repo = join(mkdtempSync(join(dir, "p")), "repo");
  mkdirSync(repo);
  const sh = (line) => execaSync("sh", ["-ec", line], { cwd: repo }).stdout;
  sh(
    `git init -q -b main; echo 1 > a; git add -A; git commit -qm one; echo 1 > b; git add b; git commit -qm two; ${setup}`,
  );
  sh(`git worktree add -q -b run ../run; cd ../run; ${work}; git commit -qam work`);
  const [base, commit] = sh("git rev-parse main run").split("\n");
  const scratch = join(dirname(repo), "scratch");
  const landing = { repo, target: "main", base, commit, scratch };
  return {
    ...landing,
    sh,
    hook: (name, line) => writeFileSync(join(repo, ".git/hooks", name), `#!/bin/sh\n${line}\n`, { mode: 0o755 }),
    land: (intend = async () => {}) => land(landing, "feat: work", intend),
    landed: () => sh("git show --format= --name-only main"),
  };
}

const PAUSE = "GIT_SEQUENCE_EDITOR='sed -i.bak 1s/pick/edit/' git rebase -qi HEAD~";
const SIDE = "git checkout -qb side HEAD~; echo 2 > b; git add b; git commit -qm side; git checkout -q main";

test.each([
  ["rebase", PAUSE],
  ["rebase", `git checkout -q --detach; git worktree add -q ../other main; cd ../other; ${PAUSE}`],
  ["merge", `${SIDE}; git merge side || true`],
  ["cherry-pick", `${SIDE}; git cherry-pick side || true`],
  ["revert", "git revert -n HEAD"],
  ["bisect", "git bisect start; git checkout -q HEAD~"],
])("landing is refused during a %s of the target: %#", async (name, begin) => {
  const { sh, land, base } = project();
  sh(begin);
  await expect(land()).rejects.toThrow(`A git ${name} is under way on main`);
  expect(sh("git rev-parse main")).toBe(base);
});

test("a rebase of another branch does not stop a landing", async () => {
  const { sh, land, landed } = project();
  sh(`git checkout -qb other; ${PAUSE}`);
  await land();
  expect(landed()).toBe("a");
});

test.each([
  ["amended", "git rm -q b; git commit -q --amend --allow-empty -m two"],
  ["reset", "git reset -q --hard HEAD~"],
  ["made anew", "git checkout -q --orphan new; git rm -qf b; git commit -qm new; git branch -M main"],
])("a file stays off a target that was %s, in an update and in a landing", async (_, rewrite) => {
  const { sh, land, repo, base, commit, scratch } = project();
  sh(rewrite);
  const merge = await mergeAside(repo, scratch, commit, await bridgeTo(repo, base, sh("git rev-parse main")), "Merge");
  expect(sh(`git diff --name-only main ${merge.commit}`)).toBe("a");
  await land();
  expect(sh("git ls-tree --name-only main")).toBe("a");
});

test("a base that a remote's branch has lost is told from one that it never had", async () => {
  const { sh, repo, base } = project();
  sh("git update-ref refs/remotes/origin/main main~");
  expect(await buildsOnDropped(repo, "origin/main", base)).toBe(false);
  sh("git update-ref refs/remotes/origin/main main; git update-ref refs/remotes/origin/main main~");
  expect(await buildsOnDropped(repo, "origin/main", base)).toBe(true);
});

test.each([
  ["pre-commit", "echo 3 > a; git add a", "hooks change a,"],
  ["post-commit", "echo 3 > b; git -c core.hooksPath=/dev/null commit -qa --amend --no-edit", "hooks change b,"],
  ["post-commit", "git -c core.hooksPath=/dev/null commit -q --allow-empty -m more", "commits of their own"],
  ["commit-msg", "echo not today; exit 1", "not today"],
])("nothing lands after a %s hook that runs: %s", async (name, line, refusal) => {
  const { sh, hook, land, base } = project();
  hook(name, line);
  await expect(land()).rejects.toThrow(refusal);
  expect(sh("git rev-parse main; git status --porcelain")).toBe(base);
});

const CRLF =
  "printf 'x\\r\\n' > c.txt; git add c.txt; echo '*.txt text eol=lf' > .gitattributes; git add .gitattributes; git commit -qm crlf; touch -t 203001010000 c.txt";

test("hooks see the branch and the ignored tools, and staging everything adds nothing", async () => {
  const { sh, hook, land, landed, repo } = project(
    `printf 'node_modules/\\nvendor/\\n.env\\nout/\\n' > .gitignore; git add .gitignore; ${CRLF}
     mkdir -p node_modules/x vendor/bin out .venv; touch node_modules/x/i .env out/o .venv/tool; echo '*' > .venv/.gitignore
     echo true > vendor/bin/lint`,
    "git update-index --assume-unchanged c.txt; echo 2 > a; printf 'node_modules/\\nvendor/\\n.env\\n' > .gitignore",
  );
  hook("pre-commit", '[ "$(git branch --show-current)" = main ] && sh vendor/bin/lint && ls .venv/tool && git add -A');
  hook("commit-msg", 'echo "Branch: $(git rev-parse --abbrev-ref HEAD)" >> "$1"');
  await land();
  expect(landed()).toBe(".gitignore\na");
  expect(sh("git log -1 --format=%B")).toContain("Branch: main");
  expect(existsSync(join(repo, "node_modules/x/i"))).toBe(true);
});

test("what changes while the hooks run is looked at again", async () => {
  const { sh, hook, land, repo, base } = project();
  const asOwner = (line) => hook("pre-commit", `unset GIT_DIR GIT_INDEX_FILE; cd '${repo}'; ${line}`);
  await expect(land(() => Promise.reject(new Error("blocked")))).rejects.toThrow(/^blocked$/);
  asOwner("git reset -q --hard HEAD~");
  await expect(land()).rejects.toThrow("main moved");
  sh(`git reset -q --hard ${base}`);
  asOwner("git checkout -qb other");
  await land();
  expect(sh("git rev-parse other main~")).toBe(`${base}\n${base}`);
});

test("a file that only looks modified does not stop a landing that changes it, and a real edit does", async () => {
  const { sh, land, repo } = project(CRLF, "echo y > c.txt");
  sh("echo 3 > b; git commit -qm later b");
  expect(sh("git status --porcelain")).toBe(" M c.txt");
  sh("printf 'mine\\r\\n' > c.txt");
  await expect(land()).rejects.toThrow("uncommitted changes to c.txt");
  sh("printf 'x\\r\\n' > c.txt; touch .git/index.lock");
  await expect(land()).rejects.toThrow("index.lock");
  expect(readFileSync(join(repo, "c.txt"), "utf8")).toBe("x\r\n");
  sh("rm .git/index.lock");
  await land();
  expect(sh("cat c.txt; git status --porcelain")).toBe("y");
});
