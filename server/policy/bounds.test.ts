// What a sandboxed agent's commands are given, and which of them still ask.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { Rules } from "../core/model/rules";
import { judge } from "./gate";
import { allowedVariables, isStartOf } from "./part-matching";
import { grantFor } from "./remember";

const root = realpathSync(mkdtempSync(join(tmpdir(), "bounds-")));
afterAll(() => rmSync(root, { recursive: true }));
const at = (name) => join(root, name);
const bare = {
  worktree: at("state/w"),
  temp: at("state/t"),
  home: at("home"),
  musterHome: at("state"),
  repo: at("repo"),
  mode: "implement",
};
const place = { ...bare, sandbox: "bubblewrap" };
for (const folder of [place.worktree, at("home/notes"), place.repo]) mkdirSync(folder, { recursive: true });
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.invalid", ...args], { cwd: place.repo });
git("init", "-qb", "main");
git("commit", "-q", "--allow-empty", "-m", "start");
git("branch", "develop");
git("remote", "add", "origin", "git@github.com:Team/shop.git");
const scripts = { lint: "eslint . && git push", release: "pkill node; frobnicate; git push" };
writeFileSync(join(place.worktree, "package.json"), JSON.stringify({ scripts }));

const shell = (command, terms = {}, where = place) => judge({ kind: "shell", command }, where, terms);
const partsOf = (command, terms = {}) =>
  shell(command, terms).access.parts?.map(({ runs, label }) => `${runs}: ${label}`);
const withNetwork = (network) => ({ rules: Rules.parse({ sandbox: { network } }) });
const remembering = (command, where = place) => ({
  grants: [grantFor(shell(command, {}, where), command, true, { repo: place.repo, runId: null, minutes: null })],
});

test.each([
  "git fetch --all --prune",
  "git pull --rebase origin main",
  "git ls-remote --heads git@github.com:Team/shop.git",
  "gh pr view https://github.com/team/shop/pull/7 --json title --jq .title",
  "gh run list -w ci --repo=team/shop",
  "gh api repos/{owner}/{repo}/pulls/7/comments --paginate",
  "gh api -X GET repos/Team/shop/issues -f state=open",
  "glab mr diff 7",
  "glab api projects/:id/pipelines",
  "cp .env.example .env",
  "wget -qO- https://docs.python.org/3/library/re.html",
])("%j passes in a sandbox, with no part offline, and asks without one", (command) => {
  expect(shell(command)).toMatchObject({ decision: "allow", access: expect.not.objectContaining({ offline: true }) });
  expect(shell(command, {}, bare).decision).toBe("ask");
});

test.each([
  "git fetch https://example.org/other.git",
  "git fetch origin main:main",
  "git fetch --upload-pack=./a.sh origin",
  "git checkout develop",
  "gh pr view 7 -R other/shop",
  "gh pr view 7 -R forge.example.org/team/shop",
  "gh pr view 7 --jq '$ENV.GH_TOKEN'",
  `gh pr view 7 --jq '"\\(env)"'`,
  "gh pr view 7 --web",
  "gh pr comment 7 --body done",
  "gh api repos/team/shop/issues -f title=a",
  "gh api repos/team/shop/actions/variables",
  "gh api repos/team/shop/issues/../../other/issues",
  "gh api graphql -f query='mutation { a }'",
  "curl -d a=1 https://docs.rs",
  "curl -x example.org https://docs.rs",
  "curl https://docs.rs.example.org",
  "curl https://docs.rs@example.org",
  "psql -c 'select 1'",
  "docker ps",
  "npx -y frobnicator",
  "brew install jq",
  "MUSTER_NETWORK=localhost:5432 npm run db:reset",
])("%j still asks in a sandbox", (command) => expect(shell(command).decision).toBe("ask"));

test.each([
  ["npm test && git push -u origin HEAD | tail -1", ["push: git push -u origin HEAD"]],
  ["npm run lint", ["push: git push"]],
  ["timeout 60 bash -c 'npm test; vercel deploy'", ["outside: vercel deploy"]],
  ["npx vercel deploy", ["outside: npx vercel deploy"]],
  ["sudo git push", ["outside: sudo git push"]],
  ["STAGE=test ./deploy.sh; npm test", ["outside: STAGE=test ./deploy.sh"]],
  ["timeout 60 /usr/bin/git push", ["outside: timeout 60 /usr/bin/git push"]],
  ["npm ci && frobnicate", ["sandbox: npm ci"]],
  ["npm i left-pad && npm test", undefined],
])("of %j, only this runs apart", (command, parts) => {
  expect(partsOf(command)).toEqual(parts);
  expect(shell(command).access).toMatchObject({ unconfined: false, network: false, write: [], git: "own" });
});

test("what a script does outside the sandbox is on the card, though the sandbox would have held it", () => {
  const { findings, access } = shell("npm test && npm run release");
  expect(findings.map(({ rule }) => rule)).toEqual(["publish", "publish", "signal", "unknown-program"]);
  expect(access.offline).toBeUndefined();
});

test.each([
  ["echo a >> ~/.profile", [at("home/.profile")]],
  ["echo a > ~/new/a.txt", [at("home/new/")]],
  ["MUSTER_WRITE=~/cache npm test", [at("home/cache/")]],
  ["git init ~/new", [at("home/new/")]],
  ["tar czf ~/new.tgz .", [at("home/new.tgz")]],
  ["echo a > /var/tmp/bounds-test.txt", ["/var/tmp/bounds-test.txt"]],
  ["echo a > ~/notes/a.txt", [at("home/notes")]],
  ["rm ~/.profile && npm test", []],
  ["sed -i 's/a/b/e' ~/.profile", [at("home/.profile")]],
])("%j lets the whole command write only %j", (command, write) => expect(shell(command).access.write).toEqual(write));

test("a program that the owner allowed before there was a sandbox to hold it gets what it got then", () => {
  const allowing = { rules: Rules.parse({ commands: { allow: ["frobnicate"] } }) };
  for (const terms of [allowing, remembering("frobnicate sync", bare)])
    expect(partsOf("frobnicate sync", terms)).toEqual(["outside: frobnicate sync"]);
  expect(shell("frobnicate status", allowing).access).toEqual(shell("ls").access);
});

test.each([
  ["MUSTER_NETWORK=a.example frobnicate", "curl https://a.example/x", "MUSTER_NETWORK=a.example,b.example frobnicate"],
  ["cp a ~/notes/a", "rm ~/notes/b", "rm ~/a"],
  ["gh pr view 7 -R other/shop", "gh api repos/other/shop/pulls/7/reviews", "gh pr view 7 -R other/bank"],
  ["npx -y frobnicator@2 init", "npx -y frobnicator --help", "npx -y other"],
])("once %j is remembered, %j passes and %j asks", (approved, same, other) => {
  expect([same, other].map((command) => shell(command, remembering(approved)).decision)).toEqual(["allow", "ask"]);
});

test("a grant for a viewing subcommand holds for any repository, as it does without a sandbox", () => {
  expect(shell("gh pr view 7 -R other/shop", remembering("gh pr view 7", bare)).decision).toBe("allow");
});

test.each([
  ["cat a | while read -r b; do gh issue close $b; done", true],
  ['while IFS= read b || [ -n "$b" ]; do kubectl delete $b; done < a', true],
  ["while read b; do cat a | kubectl apply -f -; done < a", undefined],
  ["while read b; do kubectl apply -f - < a; done < a", undefined],
  ["cat a | kubectl apply -f -", undefined],
])("a part leaves the lines of a loop alone: %j", (command, noInput) => {
  expect(shell(command).access.parts[0].noInput).toBe(noInput);
});

test("a remembered request for the network never takes its program out of the sandbox", () => {
  const command = "MUSTER_NETWORK=a.example frobnicate volumes destroy";
  expect(partsOf(command, remembering(command))).toEqual(["sandbox: frobnicate volumes destroy"]);
});

test("a page passes on a host that the project lists, and the documentation hosts only with the whole network", () => {
  const listing = withNetwork(["*.example.com"]);
  const urls = ["https://docs.example.com/a", "https://example.com", "https://docs.rs"];
  expect(urls.map((url) => shell(`curl ${url}`, listing).decision)).toEqual(["allow", "ask", "ask"]);
  const fetched = (url) => judge({ kind: "other", tool: "WebFetch", input: { url } }, place, listing).decision;
  expect(urls.map(fetched)).toEqual(["allow", "ask", "ask"]);
  expect(shell("curl https://docs.rs && npm test", withNetwork(false)).access).toMatchObject({
    network: false,
    parts: [{ network: true }],
  });
});

test("a database's client passes with no network where the project has services, unless it names another machine", () => {
  const project = { services: [{ name: "db" }], env: { DATABASE_URL: "postgres://app@localhost:$DB_PORT/app" } };
  const judged = (command) => shell(command, {}, { ...place, project });
  expect(judged(`psql "$DATABASE_URL" -c 'drop table a'`)).toMatchObject({
    decision: "allow",
    access: { offline: true },
  });
  expect(["psql -h db.example.org", "psql postgres://a@db.example.org/b"].map((each) => judged(each).decision)).toEqual(
    ["ask", "ask"],
  );
});

test("in a sandbox, a folder that the command makes is there to leave again", () => {
  const command = "mkdir x && cd x && touch a; cd ..; rm b";
  expect([place, bare].map((where) => shell(command, {}, where).decision)).toEqual(["allow", "deny"]);
});

describe("a program that starts", () => {
  const isPart = (command, argv, cwd = place.worktree) =>
    isStartOf(shell(command).access.parts[0], { argv, cwd }, place);
  test.each([
    ['git push origin "$(cat a)"', "git push origin topic", true],
    ['git push origin "$(cat a)"', "git push origin --force", false],
    ["git push origin a", "git push origin b", false],
    ["git push origin a", "git push origin a b", false],
    ["scp *.json host:", "scp a.json b.json host:", true],
    ["scp *.json host:", "scp a.json key.pem host:", false],
  ])("after %j as %j: %s", (command, words, isSame) => expect(isPart(command, words.split(" "))).toBe(isSame));

  test("in another folder is not the part", () => expect(isPart("git push", ["git", "push"], place.temp)).toBe(false));

  test("gets only the variables that the command was seen to set", () => {
    const [part] = shell("A=1 B=2 kubectl apply").access.parts;
    expect(allowedVariables(part, { A: "1", B: "3", LD_PRELOAD: "a.so" })).toEqual({ A: "1" });
  });
});
