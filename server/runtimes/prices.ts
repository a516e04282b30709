// Estimating the cost of a program that reports only tokens, from the list prices that the build takes from Pi.
import { readFileSync } from "node:fs";
import { installed } from "../system/install";
import type { TokensByKind } from "./runtime";

/** In US dollars for a million tokens. */
type Rates = { input: number; output: number; cacheRead: number };
export type Prices = Record<string, Rates & { tiers?: (Rates & { inputTokensAbove: number })[] }>;

let shipped: Prices | undefined;

function listPrices(): Prices {
  shipped ??= JSON.parse(readFileSync(installed("dist/prices/prices.json"), "utf8")) as Prices;
  return shipped;
}

/** A name without its version, date or stage: `gpt-6.4-sol` and `gpt-6-sol` are of one line. */
function lineOf(name: string): string {
  return name.replace(/-(preview|latest|exp)\b.*/, "").replace(/-\d[\d.]*(?=-|$)/g, "");
}

/** A model that is newer than the table is priced as the newest of its line. */
export function priceOf(model: string, prices = listPrices()): Prices[string] | undefined {
  const name = model.toLowerCase().replace(/.*\//, "");
  if (Object.hasOwn(prices, name)) return prices[name];
  const kin = Object.keys(prices)
    .filter((known) => lineOf(known) === lineOf(name) && /\d/.test(known))
    .sort((a, b) => versionOf(a) - versionOf(b));
  return prices[kin.at(-1) ?? ""];
}

function versionOf(name: string): number {
  return Number(/\d+([.-]\d(?!\d))?/.exec(name)?.[0].replace("-", "."));
}

/** Of one answer. Null if the model has no price. */
export function estimateCost(model: string, { input, cached, output }: TokensByKind, prices?: Prices): number | null {
  const price = priceOf(model, prices);
  if (!price) return null;
  const rates = price.tiers?.findLast(({ inputTokensAbove }) => input + cached > inputTokensAbove) ?? price;
  return (input * rates.input + cached * (rates.cacheRead || rates.input) + output * rates.output) / 1e6;
}
