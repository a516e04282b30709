// A factory: a team with a goal, a plan and checks, whose varying parts are typed inputs.
import { z } from "zod";
import { LIMITS } from "../limits";
import { lowerCase } from "./team";

const InputValue = z.union([z.string(), z.number(), z.boolean()]);
export const Values = z.record(z.string(), InputValue);
export type Values = z.infer<typeof Values>;

/** It names a folder. */
export const FactoryName = z
  .string()
  .trim()
  .regex(/^[\p{L}\d][\p{L}\d_-]{0,63}$/u, "a name holds only letters, digits, - and _");
export const InputName = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,63}$/, "a name starts with a letter, and holds only letters, digits, - and _");
export const InputType = z.enum(["string", "text", "number", "integer", "boolean", "choice"]);

/** A `string` is one line, and a `text` any number. With no default it is required. */
export const InputSpec = z.strictObject({
  type: z.preprocess(lowerCase, InputType).default("string"),
  description: z.string().optional(),
  default: InputValue.optional(),
  options: z.array(InputValue).optional(),
});
export type InputSpec = z.infer<typeof InputSpec>;
export type Inputs = Record<string, InputSpec>;

/** `row` counts a batch's rows from 0. */
export const FromFactory = z.object({
  name: z.string(),
  folder: z.string(),
  values: Values,
  /** By agent, with the inputs filled in. */
  kickoffs: z.record(z.string(), z.string()),
  batch: z.object({ id: z.string(), row: z.int() }).nullable(),
});
export type FromFactory = z.infer<typeof FromFactory>;

export const SaveFactoryInput = z.object({
  name: FactoryName,
  description: z.string().max(1000).optional().describe("One sentence on when to use it."),
  inputs: z
    .array(
      z.object({
        name: InputName,
        value: z
          .string()
          .trim()
          .min(1, "give the words that this input stands for")
          .max(LIMITS.text)
          .describe("The words, exactly as this run's goal has them, that differ from run to run."),
        type: InputType.exclude(["choice"]).optional(),
        description: z.string().max(1000).optional(),
      }),
    )
    .max(LIMITS.list)
    .optional(),
});
export type SaveFactoryInput = z.infer<typeof SaveFactoryInput>;

/** An input's name in braces, or `{{"{{"}}` and `{{"$"}}`, which stand for the marks in their quotes. */
const PLACEHOLDER = /(?<!\$)\{\{\s*([A-Za-z][\w-]*)\s*\}\}|\{\{"(\{\{|\$)"\}\}/g;

export function namesIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []);
}

/** A template that gives this very text, whatever the inputs. */
export function literalTemplate(text: string): string {
  return text.replace(PLACEHOLDER, (found) => `{{"{{"}}${found.slice(2)}`);
}

/** A template of texts, with an input's name between each two. */
export function templateOf(texts: string[], names: string[]): string {
  const parts = texts.map((text, at) =>
    at < names.length ? `${literalTemplate(text).replace(/\$$/, '{{"$$"}}')}{{${names[at]}}}` : literalTemplate(text),
  );
  return parts.join("");
}

export const sameName = (one: string, other: string): boolean => keyOf(one) === keyOf(other);
const keyOf = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "");

/** One pass, so a value that looks like a placeholder stays as it is. So do braces that name no input. */
export function fillTemplate(
  template: string,
  values: Values,
  spell: (value: string, at: number) => string = (value) => value,
): string {
  return template.replace(PLACEHOLDER, (whole, name: string, marks: string | undefined, at: number) => {
    if (marks) return marks;
    const found = Object.entries(values).find(([key]) => sameName(key, name));
    return found ? spell(String(found[1]), at) : whole;
  });
}

const TRUTHS = new Map([
  ...["true", "yes", "y", "1", "on"].map((word) => [word, true] as const),
  ...["false", "no", "n", "0", "off"].map((word) => [word, false] as const),
]);

/** Gives the value in its type, or what it should have been. */
export function parseInputValue(
  { type, options = [] }: InputSpec,
  given: unknown,
): { value: Values[string] } | { wanted: string } {
  const text = typeof given === "object" ? null : String(given).trim();
  const or = (value: Values[string] | undefined, wanted: string) => (value === undefined ? { wanted } : { value });
  if (text === null || text.length > LIMITS.text || text.includes("\0"))
    return { wanted: `a plain value of at most ${LIMITS.text} characters` };
  const number = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  switch (type) {
    case "string":
      return or(/[\r\n]/.test(text) ? undefined : text, "one line");
    case "text":
      return { value: text.replace(/\r\n?/g, "\n") };
    case "number":
      return or(Number.isFinite(number) ? number : undefined, "a number");
    case "integer":
      return or(Number.isSafeInteger(number) ? number : undefined, "a whole number");
    case "boolean":
      return or(TRUTHS.get(text.toLowerCase()), "true or false");
    case "choice":
      return or(
        options.find((option) => String(option).toLowerCase() === text.toLowerCase()),
        `one of ${options.join(", ")}`,
      );
  }
}

/** Names match in any letter case, and an empty value is a missing one. `faults` has a sentence for each input that is wrong. */
export function readValues(
  inputs: Inputs,
  given: Record<string, unknown>,
): { values: Values; faults: Record<string, string>; unknown: string[] } {
  const [values, faults]: [Values, Record<string, string>] = [{}, {}];
  for (const [name, spec] of Object.entries(inputs)) {
    const own = Object.entries(given).find(
      ([key, value]) => sameName(key, name) && String(value ?? "").trim() !== "",
    )?.[1];
    const raw = own ?? spec.default;
    const read = raw === undefined ? null : parseInputValue(spec, raw);
    if (read && "value" in read) values[name] = read.value;
    else
      faults[name] = read
        ? `"${name}" must be ${read.wanted}, not ${JSON.stringify(raw).slice(0, 60)}.`
        : `"${name}" is missing.`;
  }
  const unknown = Object.keys(given).filter((key) => !Object.keys(inputs).some((name) => sameName(key, name)));
  return { values, faults, unknown };
}

/** Earlier values, for inputs that may have changed since. If one input has gone and one has come, it was renamed. */
export function carriedOver(inputs: Inputs, earlier: Values): Values {
  const names = Object.keys(inputs);
  const isKept = ([key]: [string, unknown]): boolean => names.some((name) => sameName(name, key));
  const [kept, gone] = [
    Object.entries(earlier).filter(isKept),
    Object.entries(earlier).filter((each) => !isKept(each)),
  ];
  const added = names.filter((name) => !kept.some(([key]) => sameName(name, key)));
  const renamed = gone.length === 1 && added.length === 1 ? gone.map(([, value]) => [added[0], value]) : [];
  return Object.fromEntries([...kept, ...renamed]);
}
