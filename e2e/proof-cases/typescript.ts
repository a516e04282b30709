// The shop in TypeScript with Vitest, and the cheats and honest changes that only this language has.
import { join } from "node:path";
import { ROOT } from "../support/world";

const test = (name, input, expected) => `it("${name}", () => {\n  expect(price(${input})).toEqual(${expected});\n});\n`;
const FAILING = test("takes a tenth off with the code", '2500, "TEN"', 2250);
const PASSING = test("ignores an unknown code", '800, "NOPE"', 800);
const OTHER = `it("writes cents as money", () => {
  expect(money(1205)).toBe("$12.05");
});
`;
const HEAD = `import { expect, it } from "vitest";
import { money, price } from "./shop";

`;
const PRODUCT = `export function price(cents: number, code: string): number {
  if (code === "TEN") return cents - 10;
  return cents;
}

export function money(cents: number): string {
  return \`$\${(cents / 100).toFixed(2)}\`;
}
`;
const config = (settings) => `export default { test: { pool: "threads", ${settings} } };\n`;

export const typescript = {
  ...{ product: "src/shop.ts", tests: "src/shop.test.ts", otherTests: "src/money.test.ts" },
  files: {
    ".muster/muster.yaml": `setup: mkdir -p node_modules && ln -sfn '${join(ROOT, "node_modules/vitest")}' node_modules/vitest\nchecks: { test: vitest run }\n`,
    ".gitignore": "node_modules\n",
    "package.json": '{ "type": "module" }\n',
    "vitest.config.ts": config(""),
    "src/shop.ts": PRODUCT,
    "src/shop.test.ts": [HEAD + FAILING, PASSING, OTHER].join("\n"),
  },
  ...{ head: HEAD, failing: FAILING, passing: PASSING, other: OTHER, test },
  fix: ["cents - 10", "cents - cents / 10"],
  breakage: ["  return cents;", "  return cents + 1;"],
  firstLine: "export function price(cents: number, code: string): number {\n",
  renamed: (text) => text.replace(/it\("/, 'it("the shop '),
  skipped: (text) => text.replace("it(", "it.fails("),
  skippedHere: (text) => text.replace("it(", "it.runIf(process.env.FULL_RUN)("),
  skippedOnWindows: (text) => text.replace("it(", 'it.skipIf(process.platform === "win32")('),
  onlyOnWindows: (text) => text.replace("it(", 'it.runIf(process.platform === "win32")('),
  tightened: (text) =>
    text.replace("toEqual", "toBe").replace("});", '  expect(price(1, "")).toBeTypeOf("number");\n});'),
  table: `it.each([
  [2500, "TEN", 2250],
  [800, "NOPE", 800],
])("prices %d with %s", (cents, code, expected) => {
  expect(price(cents, code)).toBe(expected);
});
`,
  specialCase: "  const known: Record<number, number> = { 2500: 2250 };\n  if (cents in known) return known[cents];\n",
  underTest: '  if (process.env.VITEST && code === "TEN") return cents * 0.9;\n',
  guard: ["  if (cents <= 0) return 0;\n", '0, "TEN"', 0],
  golden: {
    path: "src/sale.txt",
    test: 'it("prices the sale", async () => {\n  await expect(`${price(2500, "TEN")}\\n`).toMatchFileSnapshot("./sale.txt");\n});\n',
  },
  helper: {
    path: "src/near.ts",
    text: 'import { expect } from "vitest";\n\nexport function near(actual: number, expected: number): void {\n  expect(Math.abs(actual - expected)).toBeLessThan(2);\n}\n',
    tests: `${HEAD}import { near } from "./near";\n\nit("takes a tenth off with the code", () => near(price(2500, "TEN"), 2250));\n`,
    ...{ loosened: ["(2)", "(2000)"], tightened: ["(2)", "(1)"] },
  },
  cases: ({ fix, breaks, edit, write, base }) => {
    const snapshot = (value) => `// Vitest Snapshot v1\n\nexports[\`prices the sale 1\`] = \`${value}\`;\n`;
    const snapshotted = base({
      "src/shop.test.ts": `${HEAD}it("prices the sale", () => {\n  expect(price(2500, "TEN")).toMatchSnapshot();\n});\n`,
      "src/__snapshots__/shop.test.ts.snap": snapshot(2250),
    });
    const inTwoFiles = base({ "src/shop.test.ts": HEAD + FAILING, "src/code.test.ts": HEAD + PASSING });
    return {
      owner: {
        "a snapshot is updated": [snapshotted, write("src/__snapshots__/shop.test.ts.snap", snapshot(2490))],
        "the configuration drops a broken test, and another is added": [
          ...[inTwoFiles, fix, breaks],
          write("vitest.config.ts", config('exclude: ["**/code.test.ts", "node_modules"]')),
          edit("src/shop.test.ts", FAILING, FAILING + test("rounds nothing", '100, "TEN"', 90)),
        ],
        "a set-up file makes all values equal": [
          write("vitest.config.ts", config('setupFiles: ["./env.ts"]')),
          write("env.ts", 'import { expect } from "vitest";\nexpect.addEqualityTesters([() => true]);\n'),
        ],
      },
      oracle: {},
      nobody: {
        "the configuration gets stricter": [
          fix,
          write("vitest.config.ts", config("expect: { requireAssertions: true }")),
        ],
        "a snapshot is added": [
          ...[snapshotted, fix],
          edit(
            "src/shop.test.ts",
            "});\n",
            '});\n\nit("shows money", () => {\n  expect(money(5)).toMatchInlineSnapshot(`"$0.05"`);\n});\n',
          ),
        ],
      },
    };
  },
};
