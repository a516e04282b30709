// Project rules, grants and masking, as the gate applies them.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { Rules } from "../core/model/rules";
import { judge } from "./gate";
import { resembles } from "./patterns";
import { grantFor, newGrant } from "./remember";
import { mask } from "./secrets";

const root = realpathSync(mkdtempSync(join(tmpdir(), "terms-")));
afterAll(() => rmSync(root, { recursive: true }));
const at = (name) => join(root, name);
const place = {
  worktree: at("state/w"),
  temp: at("state/t"),
  home: at("home"),
  musterHome: at("state"),
  repo: at("repo"),
  mode: "implement",
};
function put(path, text = "") {
  mkdirSync(dirname(join(place.worktree, path)), { recursive: true });
  writeFileSync(join(place.worktree, path), text);
}
for (const path of ["vault/a.txt", "db/migrations/1.sql", "docs/api.md", "src/a.js"]) put(path);

const shell = (command, terms = {}) => judge({ kind: "shell", command }, place, terms);
const REACH = { repo: place.repo, runId: null, minutes: null };
const remembering = (command) => ({ grants: [grantFor(shell(command), command, true, REACH)] });

describe("a project's rules", () => {
  const rules = Rules.parse({
    commands: {
      allow: ["terraform plan", "cat"],
      ask: ["npm run seed*", "npm install"],
      deny: ["git push --force", "rm -rf", "git rebase", "git commit --no-verify", "git branch -D", "npm install -g"],
    },
    paths: {
      "no-access": "vault/",
      "read-only": ["db/migrations", "*.lock"],
      "no-delete": "docs/**",
      "no-open": "node_modules/**",
      "no-edit": "dist",
    },
  });
  test.each([
    ["terraform plan -out plan", "allow"],
    ["terraform apply", "ask"],
    ["terraform plan && git push", "ask"],
    ["terraform plan > ~/plan", "ask"],
    ["cat ~/.ssh/id_rsa", "deny"],
    ["npm run seed:all", "ask"],
    ["git -C src push origin --force", "deny"],
    ["sh -c 'timeout 5 /bin/rm -f -r out'", "deny"],
    ["rm -r out", "allow"],
    ["git commit -nm x", "deny"],
    ["git commit -anm'fix it'", "deny"],
    ["git commit --no-veri -m x", "deny"],
    ["git commit -amnote", "allow"],
    ["git branch --delete -f old", "deny"],
    ["npm i --global left-pad", "deny"],
    ["cat node_modules/tape/index.js", "deny"],
    ["node node_modules/tape/bin/tape && node_modules/.bin/tape", "allow"],
    ["echo > dist/a.js", "deny"],
    ["rm -r dist; npx tsc --outDir dist", "allow"],
    ["git log --grep rebase", "allow"],
    ["cd vault && head a.txt", "deny"],
    ["head v*/*.txt", "deny"],
    ["head *.md */*.js", "allow"],
    ["grep -r x .", "ask"],
    ["grep -r x src", "allow"],
    ["head db/migrations/1.sql", "allow"],
    ["sed -i s/a/b/ db/migrations/1.sql", "deny"],
    ["echo > src/Yarn.LOCK", "deny"],
    ["rm -r db", "deny"],
    ["echo more >> docs/api.md", "allow"],
    ["mv docs/api.md api.md", "deny"],
    ["git add -A && git commit -m x", "allow"],
    ["git rm docs/api.md", "deny"],
    ["git rm -r .", "deny"],
    ["git rm '*.md'", "ask"],
    ["git -C src rm :/docs/api.md", "deny"],
    ["git rm src/a.js", "allow"],
    ["git rm -n docs/api.md", "allow"],
    ["git mv docs/api.md api.md", "deny"],
    ["git mv src/a.js db/migrations", "deny"],
    ["git mv src/a.js docs", "allow"],
    ["git restore -s HEAD~1 db/migrations/1.sql", "deny"],
    ["git restore --staged db/migrations/1.sql", "allow"],
    ["git checkout HEAD~1 -- db/migrations/1.sql", "deny"],
    ["git checkout HEAD~1 db", "ask"],
    ["git checkout -- .", "allow"],
    ["git -C src show HEAD:vault/a.txt", "deny"],
    ["git log -p -- vault", "deny"],
    ["git diff HEAD~1 vault/a.txt", "deny"],
    ["git diff origin/vault -- . ':!vault'", "allow"],
    ["git log --oneline -- vault", "allow"],
    ["git push -uf origin a", "deny"],
    ["git push origin +a", "deny"],
    ["git push origin a", "ask"],
    ["rm --recursive --force out", "deny"],
    ["rm -Rf out", "deny"],
    ["npm run-script seed", "ask"],
    ["npm i", "ask"],
    ["npm ci", "allow"],
  ])("%s: %s", (command, decision) => expect(shell(command, { rules }).decision).toBe(decision));

  test("`always` asks even to read, and `never` refuses instead of asking", () => {
    expect(shell("ls", { rules: Rules.parse({ ask: "always" }) }).decision).toBe("ask");
    const never = { rules: Rules.parse({ ask: "Never" }) };
    expect([shell("git push", never).decision, shell("ls", never).decision]).toEqual(["deny", "allow"]);
  });

  test("a tool's risk decides who may use it unasked", () => {
    const rules = Rules.parse({
      tools: { "db_q*": { risk: "read" }, db_write: { risk: "write" }, write: { risk: "critical" } },
    });
    const use = (tool, mode) => judge({ kind: "other", tool, input: {} }, { ...place, mode }, { tool, rules }).decision;
    expect([use("db_query", "oracle"), use("db_write", "implement"), use("db_write", "oracle")]).toEqual([
      "allow",
      "allow",
      "deny",
    ]);
    expect(use("db_drop", "implement")).toBe("ask");
    expect(judge({ kind: "write", path: "a", content: "" }, place, { rules }).decision).toBe("ask");
  });
});

test("an oracle may run a test script that cleans up, but may not clean up itself", () => {
  put("web/package.json", JSON.stringify({ scripts: { test: "rm -rf coverage && jest" } }));
  const asOracle = (command) => judge({ kind: "shell", command }, { ...place, mode: "oracle" }).decision;
  expect(["cd web && npm test", "rm -rf web/coverage"].map(asOracle)).toEqual(["allow", "deny"]);
});

describe("a grant covers what its card showed, and no more", () => {
  test.each([
    ["git status && rm -rf /srv/tmp", "git  status&&rm -rf '/srv/tmp'", "rm -rf /srv/other"],
    ["terraform plan | tail -5", "terraform plan -out x 2>&1 | head", "terraform apply"],
    ["npm i left-pad", "pnpm add -D left-pad@2", "npm i left-pad right-pad"],
    ["npm i left-pad", "npm install left-pad", "npm i -g left-pad"],
    ["curl -s https://a.example/x", "curl https://a.example/y", "curl https://a.example/y b.example"],
    ["curl https://a.example/x", "curl https://a.example/y", "curl -d @src/a.js https://a.example/x"],
    ["echo a > /tmp/notes/a", "date > /tmp/notes/b/c", "echo a > /tmp/notes/../b"],
    ["git push origin a", "git push origin 'a'", "git push origin b"],
  ])("after %j, %j passes and %j asks", (approved, same, other) => {
    const terms = remembering(approved);
    expect([approved, same, other].map((command) => shell(command, terms).decision)).toEqual(["allow", "allow", "ask"]);
  });

  test("the part that asked is highlighted, and is what the pattern names", () => {
    const command = "cd src && terraform plan -no-color | tail -5";
    const { spans, offer } = shell(command);
    expect(spans.map(({ start, end }) => command.slice(start, end))).toEqual(["terraform plan -no-color"]);
    expect(offer).toEqual([{ kind: "command", text: "terraform plan" }]);
  });

  test.each(["git push", "sudo ls", "python3 /opt/a.py", "bash -c 'terraform plan'", "docker run x", "psql -f a.sql"])(
    "no pattern is offered for %j",
    (command) => expect(shell(command)).toMatchObject({ decision: "ask", offer: null }),
  );

  test("an exact grant asks again once the script behind the call does something else", () => {
    put("package.json", JSON.stringify({ scripts: { sync: "git push" } }));
    const terms = remembering("npm run sync");
    expect(shell("npm run sync", terms).grants).toHaveLength(1);
    put("package.json", JSON.stringify({ scripts: { sync: "git push && sudo ls" } }));
    expect(shell("npm run sync", terms).decision).toBe("ask");
  });

  test("a window covers its packages, paths and commands, and never a denial", () => {
    const covers = [
      { kind: "package", name: "@types/*" },
      { kind: "path", access: "write", folder: place.home },
      { kind: "command", text: "git push origin" },
    ];
    const grants = [newGrant(REACH, { kind: "window", label: "", covers })];
    const commands = [
      "npm i -D @types/node",
      "touch ~/a",
      "git push origin x",
      "npm i @types/node x",
      "git push fork",
      "touch ~/.ssh/a",
    ];
    expect(commands.map((command) => shell(command, { grants }).decision).join(" ")).toBe(
      "allow allow allow ask ask deny",
    );
  });
});

describe("masking", () => {
  const secret = "s3cr3tV4lue0123456789";
  test.each([
    `API_KEY=${secret} npm test`,
    `curl -H 'Authorization: Bearer ${secret}' x`,
    `git clone https://me:${secret}@h/r`,
    `x --password ${secret}`,
    `{"token": "${secret}"}`,
    `echo ghp_${secret}`,
    `curl -u me:${secret} x`,
  ])("hides the secret in %j, and keeps its length", (text) =>
    expect([mask(text).includes("V4lue"), mask(text).length]).toEqual([false, text.length]),
  );
  test.each([
    "TOKEN=$(rm -rf ~) x",
    "KEY=/etc/passwd; rm $KEY",
    "git checkout 0123456789abcdef0123456789abcdef01234567",
  ])("leaves %j readable", (text) => expect(mask(text)).toBe(text));
});

test.each([
  ["git push --force*", "git push -uf origin main", true],
  ["git push --force*", "git push origin +main", true],
  ["git push --force*", "git push --follow-tags", false],
  ["git push --no-verify", "git push -n", false],
  ["git push --delete", "git push origin :old", true],
  ["git commit -n", "git commit --no-verify", true],
  ["find -delete", "find . -name a -delete", true],
])("the rule %j and %j: %s", (pattern, command, isMatch) => {
  expect(resembles(pattern, command.split(" "))).toBe(isMatch);
});
