import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scratchRepo } from "../../../e2e/support/commits";
import { Project } from "../../core/model/project";
import { search } from "./search";

const { dir, repo, write, commit } = await scratchRepo();
const project = Project.parse({
  ...{ folder: "", setup: null, checks: [], copy: ["local.json"], dev: null, excused: [] },
  policy: { paths: { "no-access": ["payroll/"] } },
});
const hidden = `.env config/secrets.yaml tls/site.pem local.json payroll/a.js vendor/a.js web/dist/a.js build/a.js
  a.min.js package-lock.json yarn.lock api/client.js linked/a.js`.split(/\s+/);
await commit({
  ...Object.fromEntries(hidden.map((path) => [path, "needle\n"])),
  ".gitattributes": "api/* linguist-generated\n",
  "packed.js": "needle;".repeat(500),
  "src/build/steps.js": "// needle\n",
  "src/queue.js": 'import { retryUpload } from "./upload";\n\n\n\n\nretryUpload(next);\n',
  "src/upload.js": "// Sends files.\nexport function retryUpload(file) {}\n",
  "src/keys.js": `const token = readToken();\nconst apiKey = "${"abc123".repeat(3)}";\nconnect("plum-tree-9");\n`,
  "docs/faq.md": "An upload may fail.\nPass --force (.*) to insist.\n",
});
write({ "../outside/a.js": "needle\n" });
rmSync(join(repo, "linked"), { recursive: true });
symlinkSync(join(dir, "outside"), join(repo, "linked"));
symlinkSync(".env", join(repo, "settings.txt"));

beforeEach(() => {
  vi.stubEnv("HOME", dir);
  vi.stubEnv("ORT_DYLIB_PATH", "");
});
afterEach(() => vi.unstubAllEnvs());

const worktree = { path: repo, gitDir: join(repo, ".git") };
const find = (query, path?) => search({ repo, worktree, project, secrets: ["plum-tree-9"] }, { query, path });
const cited = async (query, path?) => (await find(query, path)).hits.map(({ path, line }) => `${path}:${line}`);

test("a name finds its definition first, and so does a question", async () => {
  expect(await cited("retryUpload")).toEqual(["src/upload.js:2", "src/queue.js:6", "src/queue.js:1"]);
  expect((await cited("Where are uploads retried?"))[0]).toBe("src/upload.js:2");
  expect(await cited("upload", "./docs/")).toEqual(["docs/faq.md:1"]);
});

test("a query is text, whatever it looks like", async () => {
  for (const query of ["--force", "(.*)"]) expect(await cited(query)).toEqual(["docs/faq.md:2"]);
  expect(await cited("$(zzz)\0")).toEqual([]);
});

test("new files are searched; secret, private, linked, vendored and built ones never are", async () => {
  write({ "new ü.js": "needle\n" });
  expect((await cited("needle")).sort()).toEqual(["new ü.js:1", "src/build/steps.js:1"]);
  for (const path of ["linked", "payroll", ".env"]) expect(await cited("needle", path)).toEqual([]);
});

test("secret values are masked and cannot be guessed at, while code about them is found", async () => {
  expect((await find("apiKey")).hits[0].text).toMatch(/^const apiKey = "•+";$/);
  for (const guess of ["abc123", "plum-tree"]) expect(await cited(guess)).toEqual([]);
  expect(await cited("readToken")).toEqual(["src/keys.js:1"]);
});

test("ColGREP is asked only once it has an index, and its results are checked against the worktree", async () => {
  const results = [
    ["src/upload.js", "export function retryUpload(file) {}"],
    ["src/upload.js", "function removed() {}"],
    ...[".env", "linked/a.js", "../outside/a.js"].map((path) => [path, "needle"]),
  ].map(([path, signature]) => ({ unit: { file: join(repo, path), line: 40, signature }, score: 1 }));
  write({
    "../bin/colgrep": `#!/bin/sh\necho "$@" >> ../asked\ncat "../$1"\n`,
    "../.cache/colgrep/onnxruntime/1/cpu/libonnxruntime.so": "",
    "../status": `No index found for ${repo}`,
    "../search": JSON.stringify(results),
  });
  vi.stubEnv("PATH", `${join(dir, "bin")}:${process.env.PATH}`);
  expect((await find("resilience")).by).toBe("git grep");
  expect(readFileSync(join(dir, "asked"), "utf8")).toBe(`status ${repo}\n`);

  write({ "../status": `Project: ${repo}\nIndex:   somewhere` });
  expect(await find("resilience")).toMatchObject({
    by: "ColGREP and git grep",
    hits: [{ path: "src/upload.js", line: 2 }],
  });
  expect(readFileSync(join(dir, "asked"), "utf8")).toContain("--no-update -k 30 -- resilience");

  write({ "../search": "not JSON" });
  expect(await find("readToken")).toMatchObject({ by: "git grep", hits: [{ path: "src/keys.js" }] });
});
