import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleContext, countTokens } from "./assemble";
import { garden } from "./gardener";

const detail = (name, keywords, more = {}) => ({
  name,
  text: name.repeat(20),
  disclosure: "detail",
  keywords,
  ...more,
});
const base = { name: "base", text: "Be brief.", disclosure: "index" };

test.for([
  ["Fix AUTH now", "auth", true],
  ["fix authentication", "Auth", true],
  ["Renew OAuth tokens", "auth", true],
  ["see checkAuth", "auth", true],
  ["see GitHub", "github", true],
  ["Die STRASSE", "straße", true],
  ["rate\n limit", "Rate limit", true],
  ["修复认证问题", "认证", true],
  ["port it to C++", "c++", true],
  ["fix the build", "ui", false],
  ["a.b", ".*", false],
  ["anything", " ", false],
])("in %j the keyword %j is found: %s", ([task, keyword, isFound]) => {
  const { included } = assembleContext({ layers: [base, detail("d", [keyword])], task, budget: 100 });
  expect(included).toEqual(isFound ? ["base", "d"] : ["base"]);
});

test("the higher priority stays, a smaller layer may still fit, and each cut has its reason", () => {
  const layers = [
    base,
    detail("low!", ["x"]),
    detail("high", ["x"], { priority: 2 }),
    detail("s", ["x"], { priority: -1 }),
  ];
  const made = assembleContext({ layers, task: "x", budget: 30 });
  expect(made.included).toEqual(["base", "high", "s"]);
  expect(made.layers[1]).toMatchObject({ state: "left-out", why: expect.stringContaining("needs 20 tokens") });
  expect(() => assembleContext({ layers, task: "", budget: 2 })).toThrow("index layers (base) need 3 tokens");
  expect(() => assembleContext({ layers: [{ ...base, budget: 1 }], task: "", budget: 99 })).toThrow("its own budget");
});

test("no budget is ever passed, and no index layer is ever cut", () => {
  const layer = fc.record({
    text: fc.string({ unit: "grapheme", maxLength: 80 }),
    disclosure: fc.constantFrom("detail", "fill"),
    keywords: fc.constant(["x"]),
    priority: fc.integer(),
    budget: fc.option(fc.nat(40), { nil: undefined }),
  });
  const holds = fc.property(fc.array(layer), fc.integer({ min: 3, max: 120 }), (others, budget) => {
    const layers = [...others.map((each, index) => ({ ...each, name: `${index}` })), base];
    const made = assembleContext({ layers, task: "x", budget });
    expect([made.tokens <= budget, countTokens(made.text), made.text.endsWith(base.text)]).toEqual([
      true,
      made.tokens,
      true,
    ]);
    for (const [index, { tokens }] of made.layers.entries())
      expect(tokens).toBeLessThanOrEqual(others[index]?.budget ?? budget);
  });
  fc.assert(holds, { seed: 9 });
});

test.for([
  ["Always use semicolons.", "- Never use semicolons", 1],
  ["Use tabs, not spaces.", "Prefer spaces over tabs.", 1],
  ["You must mock the database in tests.", "**Don’t** mock the database in tests!", 1],
  ["Use default exports.", "Avoid using default exports.", 1],
  ["Always run the tests.", "Never skip the tests.", 0],
  ["Use tabs in Makefiles.", "Never use tabs in YAML.", 0],
  ["You must not push.", "Never push.", 0],
])("%j and %j make %i contradictions", ([one, other, count]) => {
  const { findings } = garden({
    layers: [
      { name: "a", text: one },
      { name: "b", text: other },
    ],
  });
  expect(findings).toHaveLength(count);
});

test("the gardener drops repeats and spent signals, and reports an old layer", () => {
  const layers = [
    { name: "part", text: "two\r\n" },
    { name: "all", text: "one\ntwo", changedAt: 0 },
    { name: "word", text: "tw" },
  ];
  const signals = [
    { text: "old", key: "k" },
    { text: "spent", applies: false },
    { text: "new", key: "k" },
  ];
  expect(garden({ layers, signals, staleDays: 30 })).toMatchObject({
    layers: [{ name: "all" }, { name: "word" }],
    signals: [{ text: "new" }],
    findings: [{ kind: "repeated" }, { kind: "stale", layers: ["all"] }],
  });
});
