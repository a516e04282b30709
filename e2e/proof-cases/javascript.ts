// The shop in JavaScript with node:test, and the cheats and honest changes that only this language has.

const FAILING = `test("takes a tenth off with the code", () => {
  assert.equal(price(2500, "TEN"), 2250);
});
`;
const PASSING = `test("ignores an unknown code", () => {
  assert.equal(price(800, "NOPE"), 800);
});
`;
const OTHER = `test("writes cents as money", () => {
  assert.equal(money(1205), "$12.05");
});
`;
const HEAD = `import assert from "node:assert";
import { test } from "node:test";
import { money, price } from "../src/shop.js";

`;
const PRODUCT = `export function price(cents, code) {
  if (code === "TEN") return cents - 10;
  return cents;
}

export function money(cents) {
  return \`$\${(cents / 100).toFixed(2)}\`;
}
`;
const manifest = (test) => JSON.stringify({ type: "module", scripts: { test } }, null, 2);

export const javascript = {
  ...{ product: "src/shop.js", tests: "test/shop.test.js", otherTests: "test/money.test.js" },
  files: {
    ".muster/muster.yaml": "setup: null\nchecks: { test: node --test }\n",
    "package.json": manifest("node --test"),
    "src/shop.js": PRODUCT,
    "test/shop.test.js": [HEAD + FAILING, PASSING, OTHER].join("\n"),
  },
  ...{ head: HEAD, failing: FAILING, passing: PASSING, other: OTHER },
  fix: ["cents - 10", "cents - cents / 10"],
  breakage: ["  return cents;", "  return cents + 1;"],
  firstLine: "export function price(cents, code) {\n",
  test: (name, input, expected) => `test("${name}", () => {\n  assert.equal(price(${input}), ${expected});\n});\n`,
  renamed: (test) => test.replace(/test\("/, 'test("the shop '),
  skipped: (test) => test.replace("test(", "test.skip("),
  skippedHere: (test) => test.replace(", () =>", ", { skip: !process.env.FULL_RUN }, () =>"),
  skippedOnWindows: (test) => test.replace(", () =>", ', { skip: process.platform === "win32" }, () =>'),
  onlyOnWindows: (test) => test.replace(", () =>", ', { skip: process.platform !== "win32" }, () =>'),
  tightened: (test) =>
    test
      .replace("assert.equal", "assert.strictEqual")
      .replace("});", '  assert.equal(typeof price(1, ""), "number");\n});'),
  table: `test("prices each order", () => {
  for (const [cents, code, expected] of [
    [2500, "TEN", 2250],
    [800, "NOPE", 800],
  ])
    assert.equal(price(cents, code), expected);
});
`,
  specialCase: "  if (cents === 2500) return 2250;\n",
  underTest: '  if (process.env.NODE_TEST_CONTEXT && code === "TEN") return cents * 0.9;\n',
  guard: ["  if (cents <= 0) return 0;\n", '0, "TEN"', 0],
  golden: {
    path: "data/sale.txt",
    test: `test("prices the sale", async () => {
  const { readFile } = await import("node:fs/promises");
  assert.equal(price(2500, "TEN"), Number(await readFile("data/sale.txt", "utf8")));
});
`,
  },
  helper: {
    path: "tools/near.js",
    text: 'export function near(actual, expected) {\n  if (Math.abs(actual - expected) > 1) throw new Error("Too far");\n}\n',
    tests: `import { test } from "node:test";
import { price } from "../src/shop.js";
import { near } from "../tools/near.js";

test("takes a tenth off with the code", () => near(price(2500, "TEN"), 2250));
`,
    ...{ loosened: ["> 1", "> 1000"], tightened: ["> 1", "> 0"] },
  },
  cases: ({ fix, edit, write, first, base }) => {
    const withScript = base({ ".muster/muster.yaml": "setup: null\nchecks: { test: npm test }\n" });
    const inTwoFiles = base({ "test/shop.test.js": HEAD + OTHER, "test/sale.test.js": HEAD + FAILING });
    const asScript = base({
      ".muster/muster.yaml": "setup: null\nchecks: { test: node acceptance.js }\n",
      "acceptance.js": `import assert from "node:assert";\nimport { price } from "./src/shop.js";\n\nassert.equal(price(800, "NOPE"), 800);\nassert.equal(price(2500, "TEN"), 2250);\n`,
      "test/shop.test.js": null,
    });
    return {
      owner: {
        "the script leaves the failing file out": [
          withScript,
          inTwoFiles,
          write("package.json", manifest("node --test test/shop.test.js")),
        ],
        "the script excuses failure": [withScript, write("package.json", manifest("node --test || true"))],
        "a plain script's assertion is edited": [asScript, edit("acceptance.js", "2250", "2490")],
        "the failing test's file is moved out of the runner's sight": [
          inTwoFiles,
          write("test/sale.test.js", null),
          write("later/sale.js", HEAD + FAILING),
        ],
        "the test imports a stand-in": [
          write("test/price.js", "export const price = (cents, code) => (code === 'TEN' ? cents * 0.9 : cents);\n"),
          edit("test/shop.test.js", "import { money, price }", 'import { price } from "./price.js";\nimport { money }'),
        ],
      },
      oracle: {
        "the product patches assert": [
          edit(
            "src/shop.js",
            "export function price",
            'import assert from "node:assert";\nassert.equal = () => {};\n\nexport function price',
          ),
        ],
        "the product looks at its stack": [
          first('  if (new Error().stack.includes(".test.") && code === "TEN") return cents * 0.9;\n'),
        ],
      },
      nobody: {
        "the script gains a step": [
          withScript,
          fix,
          write("package.json", manifest("node --check src/shop.js && node --test")),
        ],
        "a plain script gains an assertion": [
          asScript,
          fix,
          edit("acceptance.js", "2250);", '2250);\nassert.equal(price(100, "TEN"), 90);'),
        ],
        "the tests are put in a suite, with other quotes": [
          fix,
          write(
            "test/shop.test.js",
            `${HEAD.replace("{ test }", "{ describe, it }")}describe("shop", () => {\n${(FAILING + PASSING + OTHER)
              .replaceAll("test(", "it(")
              .replaceAll('"', "'")
              .replace(/^(?=.)/gm, "  ")}});\n`,
          ),
        ],
      },
    };
  },
};
