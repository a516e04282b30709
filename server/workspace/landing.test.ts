import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import { afterAll, expect, test, vi } from "vitest";
import { land } from "./landing";
import { bridgeTo, mergeAside } from "./merging";
import { buildsOnDropped } from "./remotes";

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
  [
    "am",
    `${SIDE}; git checkout -q --detach; git worktree add -q ../o main; cd ../o; git format-patch -1 --stdout side | git am || true`,
  ],
  ["bisect", "git bisect start; git checkout -q HEAD~"],
])("landing is refused during a git %s of the target: %#", async (name, begin) => {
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
  const asOwner = (line) => hook("pre-commit", `cd '${repo}'; ${line}`);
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

test.each([
  ["works from a folder", "cd web && git add -A . && git diff --cached --quiet -- . && git ls-files | grep -qx page"],
  [
    "runs tests that make a repository",
    'cd "$(mktemp -d "$HOME/t.XXXXXX")" && git init -q && touch x && git add x && git commit -qm x',
  ],
  ["calls on its neighbours in .git", "sh .git/hooks/lint && date > .git/last-lint"],
  ["has its tool in a submodule", "sh tools/lint && git add -A"],
  ["stashes what is not staged", "git stash -q --keep-index && git stash pop -q"],
  ["finds the project by its own path", 'cd "$(dirname "$0")/../.." && git add -A'],
  ["goes to the owner's checkout", 'cd -P "$(dirname "$0")/../.." && git diff --cached --name-only | grep -qx a'],
])("a hook that %s lets the proved change land", async (_, line) => {
  const { sh, hook, land, landed, base } = project(
    `git init -q ../tools; (cd ../tools; echo true > lint; git add lint; git commit -qm lint)
     git -c protocol.file.allow=always submodule -q add ../tools; mkdir web; touch web/page; git add web; git commit -qm more`,
  );
  const settings = sh("cat .git/config");
  hook("lint", "true");
  hook("pre-commit", line);
  await land();
  expect(landed()).toBe("a");
  expect(sh("git rev-parse main~; git status --porcelain; git stash list")).toBe(base);
  expect(sh("cat .git/config")).toBe(settings);
});

const TRACKED_HOOK = `mkdir .githooks; printf '#!/bin/sh\\ncd "$(dirname "$0")/.." && git add -A' > .githooks/pre-commit
  chmod +x .githooks/pre-commit; git add .githooks; git commit -qm hooks; git config core.hooksPath .githooks`;

test("a tracked hook that finds the project by its own path works on the run's files", async () => {
  const { sh, land, landed } = project(TRACKED_HOOK);
  sh("touch mine");
  await land();
  expect(landed()).toBe("a");
  expect(sh("git status --porcelain")).toBe("?? mine");
});

test("a run that rewrites a tracked hook is still judged by the owner's", async () => {
  const { sh, land, base } = project(TRACKED_HOOK, "echo 2 > a; echo true > .githooks/pre-commit");
  sh(
    "printf '#!/bin/sh\\necho not today; exit 1' > .githooks/pre-commit; git update-index --assume-unchanged .githooks/*",
  );
  await expect(land()).rejects.toThrow("not today");
  expect(sh("git rev-parse main")).toBe(base);
});

test.each(["true", "false"])("a hook that commits, and ends with %s, leaves the target where it was", async (end) => {
  const { sh, hook, land, base } = project();
  hook("pre-commit", `echo 3 > b; git commit -qnam format; git commit -qn --amend -m style; ${end}`);
  await expect(land()).rejects.toThrow("commits of their own");
  expect(sh("git rev-parse main; git status --porcelain")).toBe(base);
});

test("a commit that the owner makes while the hooks run stays", async () => {
  const { sh, hook, land, repo } = project();
  hook("pre-commit", `(cd '${repo}'; git commit -qn --allow-empty -m mine); git reset -q --hard; exit 1`);
  await expect(land()).rejects.toThrow();
  expect(sh("git log -1 --format=%s main")).toBe("mine");
});

test("a landing that a crash cut short among its hooks does not stop the next", async () => {
  const { sh, land, landed, scratch } = project();
  sh(`git checkout -qb other; git worktree add -q '${scratch}' main; git -C '${scratch}' read-tree -u --reset run`);
  await land();
  expect(landed()).toBe("a");
});

test("a worktree of the target whose folder is gone is named", async () => {
  const { sh, land } = project();
  sh("git checkout -qb other; git worktree add -q ../gone main; rm -r ../gone");
  await expect(land()).rejects.toMatchObject({ fix: expect.stringContaining("git worktree prune") });
});
