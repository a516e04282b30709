import { expect, test } from "vitest";
import { scratchRepo } from "../../../e2e/support/commits";
import { Project } from "../../core/model/project";
import { overviewOf } from "./overview";

const { repo, commit } = await scratchRepo();
const project = Project.parse({
  ...{ folder: "", setup: "sh payroll/setup.sh", copy: [], dev: null, excused: [] },
  checks: [{ name: "test", command: "npm test" }],
  policy: { paths: { "no-access": ["payroll/", "CLAUDE.md"] } },
});
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
await commit(empty("AGENTS.md", "CLAUDE.md", "payroll/a.py", "vendor/b.go", "web/pyproject.toml"));
await commit(empty("src/a.ts", "src/a.test.ts"));
const first = await commit({ "package.json": '{"devDependencies": {"prettier": "3"}}' });

test("a profile cites each line, and names nothing that is no-access", async () => {
  expect((await overviewOf(repo, first, "", project)).text.split("\n")).toEqual([
    "- Languages: TypeScript [git ls-files]",
    "- Instructions: read before you change things [AGENTS.md]",
    "- Format and lint: Prettier [package.json]",
    `- The check "test": \`npm test\` [the run's settings]`,
    "- Tests: *.test.ts beside the code [git ls-files]",
    "- Commits: Conventional Commits, as in `fix: …` [git log]",
    "- Folders: src/, web/ [git ls-files]",
  ]);
});

test("it is made again only when a source changes", async () => {
  const before = await overviewOf(repo, first, "", project);
  expect(await overviewOf(repo, await commit({ "src/b.ts": "1" }), "", project)).toBe(before);
  const changed = await commit({ "package.json": '{"devDependencies": {"eslint": "9"}}' });
  expect((await overviewOf(repo, changed, "", project)).text).toContain("ESLint [package.json]");
});
