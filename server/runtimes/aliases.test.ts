import { expect, test } from "vitest";
import { aliasesAmong } from "./aliases";

const VARIANTS = ["-fast", ":batch", "-batch", "-healthcare", "-pro", ":free", "-lite", "-thinking", "-image"];

test.each([
  ["anthropic/claude-sonnet-5-5", "anthropic/claude-opus-5"],
  ["gateway/anthropic/claude-sonnet-4.6", "gateway/anthropic/claude-opus-4.8"],
  ["openai/gpt-6.2-sol", "openai/gpt-6.3-astra"],
  ["openai/gpt-5.4-mini", "openai/gpt-5.5"],
  ["google/gemini-3.5-flash", "google/gemini-3.1-pro-preview"],
  ["amazon-bedrock/us.anthropic.claude-sonnet-4-6", "amazon-bedrock/us.anthropic.claude-opus-4-6-v1"],
])("%s and %s are chosen over their variants, even newer ones", (fast, deep) => {
  const variants = [fast, deep].flatMap((name) => VARIANTS.map((end) => name.replace(/\d/, "9") + end));
  expect(aliasesAmong([...variants, fast, deep])).toEqual({ fast, deep });
});

test("the newest version wins, whatever its provider is called, and the maker wins a tie", () => {
  const models = ["zeta/claude-sonnet-4.9", "router/anthropic/claude-sonnet-4.10", "anthropic/claude-sonnet-4-10"];
  expect(aliasesAmong([...models, "anthropic/claude-sonnet-4-20250514"]).fast).toBe("anthropic/claude-sonnet-4-10");
});

test("with none of the known kinds, Pi keeps its own default", () => {
  expect(aliasesAmong(["local/coder", "google/gemini-3.1-flash-lite"])).toEqual({ fast: null, deep: null });
});
