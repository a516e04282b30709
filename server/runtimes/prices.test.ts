import { expect, test } from "vitest";
import { estimateCost, priceOf } from "./prices";

const rates = (input) => ({ input, output: 5 * input, cacheRead: input / 10 });
const PRICES = {
  "gpt-6-sol": rates(3),
  "gpt-6.2-sol": { ...rates(2), tiers: [{ inputTokensAbove: 200_000, ...rates(4) }] },
  "gpt-6.2-astra": rates(8),
  "gemini-3-flash-preview": rates(0.5),
  "gemini-3-flash-lite": rates(0.1),
};

test("each kind of token has its price, and a long prompt has that of its tier", () => {
  expect(estimateCost("gpt-6.2-sol", { input: 1e4, cached: 1e5, output: 1e3 }, PRICES)).toBeCloseTo(0.05);
  expect(estimateCost("gpt-6.2-sol", { input: 1e4, cached: 2e5, output: 1e3 }, PRICES)).toBeCloseTo(0.14);
});

test.for([
  ["openai/GPT-6-sol", 3],
  ["gpt-7-sol", 2],
  ["gpt-6.2-astra-2027-01-15", 8],
  ["models/gemini-5-flash", 0.5],
  ["gpt-oss-20b", undefined],
  ["local", undefined],
  ["constructor", undefined],
])("%s is priced at %s for its input", ([model, input]) => {
  expect(priceOf(model, PRICES)?.input).toBe(input);
});

test("the build's table has a price for a model of each vendor", () => {
  for (const model of ["gpt-6.2-sol", "gemini-2.5-pro", "claude-sonnet-4-5"])
    expect(priceOf(model).output).toBeGreaterThan(0);
});
