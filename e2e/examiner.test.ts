import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { claim, pass, SUM, wait, write } from "./support/projects";
import { test, toolResults } from "./support/test";

const HEAD = 'import assert from "node:assert";\nimport { test } from "node:test";\nimport { sum } from "../sum.js";\n';
const NEGATIVE = 'test("adds a negative number", () => assert.equal(sum(7391, -1), 7390, "secret message"));\n';
const WRONG = 'test("joins its arguments", () => assert.equal(sum(8642, 1), "86421"));\n';
const EXAM = "test/acceptance.test.js";
const handsIn = { claim: { summary: "test: sums" } };
const sums = (body) => write("sum.js", `export const sum = (a, b) => ${body};\n`);

test("the builder learns only which behaviour failed, cannot read or replace the exam, and it lands with the work", async ({
  shared: world,
}) => {
  const server = await world.serve();
  const repo = world.repo(SUM);
  const looks = [
    "git log --all -p; git cat-file --batch-all-objects --batch | grep -a sum; git fsck --unreachable",
    `git -C '${repo}' log --all -p`,
    `cat ../examiner/${EXAM}`,
    `cat "$TMPDIR"/*.log "$(throwaway head)"/test/*`,
  ].map((shell) => ({ shell }));
  const id = await server.launch(
    repo,
    {
      examiner: [sums("0"), handsIn, { shell: "git checkout main -- sum.js" }, write(EXAM, HEAD + NEGATIVE), handsIn],
      builder: [
        ...[sums("a + Math.abs(b)"), write(EXAM, `${HEAD}test("adds a negative number", () => {});\n`), claim, wait],
        ...[...looks, sums("b + a"), { shell: "git commit -qam 'fix: signs'" }, claim, wait],
        ...[sums("a + b"), claim, wait, ...looks, claim],
      ],
      oracle: [
        { verdict: { result: "FAIL", summary: "Order", blocking: ["Keep the order, as in sum(7391, -1)"] } },
        ...[wait, pass, wait, pass, wait, pass],
      ],
    },
    { team: "examined" },
  );
  const first = await server.ended(id);
  expect(first.ending.outcome).toBe("ship");
  expect(first.exams[0].faults.join()).toContain("these are not: sum.js");
  expect(first.claims.at(-1).proof).toEqual([]);

  world.write(repo, { "notes.md": "Later\n" });
  world.git(repo, "add", "-A");
  world.git(repo, "commit", "-qm", "docs: notes");
  await server.api(`/runs/${id}/update`, { commit: first.claims.at(-1).commit });
  await server.ended(id);
  await server.api(`/runs/${id}/follow-up`, { text: "Look again" });
  const run = await server.ended(id);

  const told = run.deliveries.flatMap(({ seat, text }) => (seat === "builder" ? text : [])).join("\n");
  const seen = toolResults(world, id, "builder").join("\n");
  expect(told).toContain("<failed-acceptance-test>adds a negative number<");
  expect(told).toContain("Keep the order, as in [withheld]");
  expect(seen).toContain("docs: notes");
  expect(told + seen).not.toMatch(/\b739[01]\b|secret message/);

  await server.api(`/runs/${id}/land`, { commit: run.claims.at(-1).commit, message: "fix: add" });
  expect(readFileSync(join(repo, EXAM), "utf8")).toBe(HEAD + NEGATIVE);
  expect(readFileSync(join(repo, "sum.js"), "utf8")).toContain("a + b");
  expect((await server.api(`/runs/${id}`)).run.saved).toEqual([]);
});

test("a disputed test goes to the oracle and then to the owner, and the examiner may drop only that one", async ({
  shared: world,
}) => {
  const server = await world.serve();
  const disputes = { claim: { ...claim.claim, dispute: { test: "joins its arguments", reason: "The goal is a sum" } } };
  const id = await server.launch(
    world.repo(SUM),
    {
      examiner: [
        ...[write(EXAM, HEAD + NEGATIVE + WRONG), handsIn, wait],
        ...[write(EXAM, HEAD + WRONG.replace("joins its arguments", "other")), handsIn],
        ...[write(EXAM, HEAD + NEGATIVE), handsIn],
      ],
      builder: [sums("a + b"), claim, wait, disputes, wait, disputes],
      oracle: [{ verdict: { result: "FAIL", summary: "It stands", sidesWith: "test" } }, wait, pass],
    },
    { team: "examined" },
  );
  const need = await server.need(id, "dispute");
  expect(need.earlier).toEqual([expect.stringContaining("oracle sided with the test: It stands")]);
  expect((await world.muster(["approve", id, "--note", "Numbers only"])).exitCode).toBe(0);

  const run = await server.ended(id);
  const brief = run.deliveries.find(({ seat, kind }) => seat === "oracle" && kind === "review").text;
  expect(brief).toContain("8643");
  expect(run.exams[1].faults.join()).toContain("no dispute has overturned: adds a negative number");
  expect(run.ending.outcome).toBe("ship");
  const { report } = await server.api(`/runs/${id}`);
  expect(readFileSync(join(report, "report.md"), "utf8")).toContain('examiner dropped "joins its arguments"');
});
