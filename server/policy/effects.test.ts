import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import type { Deed } from "./effect";
import type { Place } from "./place";
import { shellEffects } from "./shell/walk";

const root = realpathSync(mkdtempSync(join(tmpdir(), "effects-")));
afterAll(() => rmSync(root, { recursive: true }));

const [worktree, home] = [join(root, "work"), join(root, "home")];
const place: Place = {
  worktree,
  home,
  temp: join(root, "temp"),
  musterHome: join(root, "state"),
  repo: worktree,
  mode: "implement",
};
for (const folder of ["src", "web", "piped", "node_modules/.bin"])
  mkdirSync(join(worktree, folder), { recursive: true });

const starts = (command: string) => shellEffects(command, place).filter((effect) => effect.kind === "start");
const deeds = (command: string): Deed[] => starts(command).flatMap(({ deed }) => (deed === "command" ? [] : [deed]));
const changed = (command: string) =>
  shellEffects(command, place).flatMap((effect) =>
    effect.kind === "write" || effect.kind === "delete" ? [effect.path] : [],
  );

test.each<[string, Deed[]]>([
  ["git reset --hard HEAD~1", ["discard"]],
  ["git checkout -- src", ["discard"]],
  ["git checkout .", ["discard"]],
  ["git checkout HEAD~2 src", ["discard"]],
  ["git restore src", ["discard"]],
  ["git clean -fd", ["discard"]],
  ["git merge --abort", ["discard"]],
  ["git checkout -b topic", ["branch"]],
  ["git switch -c topic", ["branch"]],
  ["git branch topic", ["branch"]],
  ["git reset --soft HEAD~1", []],
  ["git restore --staged src", []],
  ["git clean -n", []],
  ["git branch -a", []],
])("git says when it throws work away or makes a branch: %j", (command, expected) => {
  expect(deeds(command)).toEqual(expected);
});

test.each([
  ["npm i -D tape@^5 @scope/b", ["tape", "@scope/b"]],
  ["cd web && pnpm add zod", ["zod"]],
  ["uv add 'httpx[http2]>=0.27'", ["httpx"]],
  [".venv/bin/pip install rich==13.0", ["rich"]],
  ["cargo add serde --features derive", ["serde"]],
  ["npm i -g tape", undefined],
  ["npm i tape --registry https://example.org", undefined],
  ["npm i tape --userconfig=other", undefined],
  ["npm i tape@npm:other", undefined],
  ["npm i tape someone/fork", undefined],
  ["npm i tape.tgz", undefined],
  ["npm --prefix /srv i tape", undefined],
  ["cd /usr && npm i tape", undefined],
  ["npm i $NAME", undefined],
  ["pip install rich", undefined],
  ["cargo add serde --git https://example.org", undefined],
])("an install names its packages only when it plainly adds them to the project: %j", (command, packages) => {
  expect(
    starts(command)
      .filter(({ deed }) => deed === "install")
      .map((effect) => effect.packages),
  ).toEqual([packages]);
});

test.each([
  "MUSTER_WRITE=/srv/a:~/b make",
  "env MUSTER_WRITE=/srv/a:$HOME/b make",
  "export MUSTER_WRITE=/srv/a:~/b; make",
])("asking for write access is a write to each path: %j", (command) =>
  expect(changed(command)).toEqual(["/srv/a", join(home, "b")]),
);

describe("a package script", () => {
  const manifest = (folder: string, scripts: object) =>
    writeFileSync(join(worktree, folder, "package.json"), JSON.stringify({ scripts }));
  manifest(".", {
    test: "own-runner",
    lint: "eslint .",
    postlint: "git push",
    tidy: "rm -r",
    ship: "npm run lint",
    loop: "npm run loop",
  });
  manifest("web", { prepare: "sudo make" });
  writeFileSync(join(worktree, "node_modules/.bin/own-runner"), "");
  execFileSync("mkfifo", [join(worktree, "piped/package.json")]);

  test.each<[string, Deed[]]>([
    ["npm test", []],
    ["npm run lint", ["publish"]],
    ["cd src && yarn ship", ["publish"]],
    ["npm --prefix web run lint", []],
    ["cd web && npm ci", ["declared", "elevate"]],
    ["npm run loop", ["unresolved"]],
    ["npm run missing", []],
    ["npm run deploy:missing", ["publish"]],
    ["cd piped && npm test", []],
  ])("is judged by what it runs, or by its name when it is missing: %j", (command, expected) => {
    expect(deeds(command)).toEqual(expected);
  });

  test("gets the arguments that it is given", () => {
    expect(changed("npm run tidy -- /srv/a")).toEqual(["/srv/a"]);
  });
});

test.each<[string, Deed[]]>([
  [`node -e "require('node:child_process').execSync('git push')"`, ["publish", "unresolved"]],
  [`python3 -c "import subprocess; subprocess.run(['sudo', 'ls'])"`, ["elevate", "unresolved"]],
  [`python3 -c "print('subprocess.run is not called')"`, []],
])("inline code is judged by what it calls, not by what it prints: %j", (command, expected) => {
  expect(deeds(command)).toEqual(expected);
});
