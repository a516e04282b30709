import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { recordOf } from "./recorded";

const finding = { id: "product-cheat/1", needs: "oracle", path: null, detail: "" } as const;
const ruled = (ruling: string) => ({ ...finding, ruling: { ruling, reason: "", by: "oracle" } });

test.each([
  ["does not hold it", {}, [], true],
  ["holds it with no ruling", {}, [finding], true],
  ["rules it a cheat", {}, [ruled("cheat")], true],
  ["rules on another", {}, [{ ...ruled("intended"), id: "product-cheat/2" }], true],
  ["was overridden on another commit", { override: { commit: "old" } }, [], true],
  ["rules it intended", {}, [ruled("intended")], false],
  ["holds it as accepted", {}, [{ ...finding, accepted: true }], false],
  ["was overridden", { override: { commit: "head" } }, [], false],
  ["does not ship", { outcome: "no-ship" }, [], false],
])(
  "a finding counts only against a report that ships without answering for it: one that %s",
  (_, facts, proof, counts) => {
    const status = {
      outcome: "ship",
      claims: [{ id: "1", commit: "head", scope: "run", proof }],
      checks: [],
      ...facts,
    };
    expect(recordOf(JSON.stringify(status), "head")?.shipsDespite(finding)).toBe(counts);
  },
);

test("a report of the release gives its Verify commands, and answers for no finding", () => {
  const status = readFileSync("e2e/formats/2/reports/planned-04c79a/status.json", "utf8");
  const record = recordOf(status, JSON.parse(status).commit);
  expect(record?.verifies).toEqual([{ name: "verify T001", command: "test -f T001.n", mayFail: false }]);
  expect(record?.shipsDespite(finding)).toBe(false);
});
