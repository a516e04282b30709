// A command's arguments as a factory's inputs.
import { type Inputs, literalTemplate, sameName } from "../../core/model/factory";
import { type Fields, fieldsOf, fieldText, isMap, isNo, listOf } from "./front-matter";

const PLACEHOLDER =
  /\$\$|\$ARGUMENTS\[(\d)\]|\$\{?(\d)(?::-([^}]*))?(?![\d]|[.,]\d)\}?|(\$ARGUMENTS\b|\$\{ARGUMENTS\}|\$@|\$\{@[:\d]*\})|\$([A-Za-z]\w*)|\$\{input:(\w+)[^}]*\}|(?<!\$)\{\{\s*([A-Za-z][\w-]*)\s*\}\}/g;
const SHELL_VARIABLE = /^(HOME|PATH|PWD|USER|SHELL|PORT|CI|EDITOR|TMPDIR|CODEX_\w+)$|KEY|TOKEN|SECRET/;

type Command = { tool: string; fields: Fields; body: string };

function inputName(words: string): string {
  return words
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^[_\d]+|_+$/g, "")
    .slice(0, 30);
}

const BEFORE_PRICE =
  /\b(costs?|costing|prices?d?|pays?|paid|charges?|fee|budget|spends?|saves?|worth|under|USD|US)( is| of| at| about| only|:)? ?$/i;
const AFTER_PRICE =
  /^([kKMB]\b|\s*\/\s*(mo|month|yr|year|day|hour|user|seat)\b| (an?|per|each) (month|year|day|week|hour|user|seat)\b| (million|billion|USD|dollars?)\b)/;

/** Whether the `$5` at this place in the text reads as an amount of money. */
export function isPrice(body: string, at: number): boolean {
  return BEFORE_PRICE.test(body.slice(Math.max(0, at - 20), at)) || AFTER_PRICE.test(body.slice(at + 2, at + 20));
}

/** `literals` look like arguments, and were left as text. */
export function withInputs({ tool, fields, body }: Command): { goal: string; inputs: Inputs; literals: string[] } {
  const written = fields.argumenthint;
  const hint = Array.isArray(written) ? written.map((word) => `[${fieldText(word)}]`).join(" ") : fieldText(written);
  const entries = [fields.arguments ?? fields.args ?? []].flat();
  const declared = entries.flatMap((each) => listOf(isMap(each) ? fieldsOf(each).name : each));
  const hinted = declared.length > 0 ? declared : (hint.match(/\[[^\]]*\]|<[^>]*>|\S+/g) ?? []);
  const numbered = [...body.matchAll(/\$\{?(\d)(?![\d]|[.,]\d)/g)].filter(({ index }) => !isPrice(body, index));
  const digits = numbered.filter(({ index }) => !isAwkField(body, index)).map(([, digit]) => Number(digit));
  // Newer Claude Code counts from $0; everything else from $1.
  const first = digits.includes(0) || body.includes("$ARGUMENTS[") ? 0 : 1;
  /** One that the hint has no word for must follow on the others. */
  const isArgument = (digit: number, at: number): boolean =>
    digit >= first &&
    (digit - first < hinted.length
      ? digits.includes(digit) || !isPrice(body, at) || digits.length < hinted.length
      : !isPrice(body, at) && !isExample(body, at) && (digit <= 1 || digits.includes(digit - 1)));
  const literals: string[] = [];
  const inputs: Inputs = {};
  const use = (name: string, input: Inputs[string]): string => {
    const known = Object.keys(inputs).find((other) => sameName(other, name));
    if (!known) inputs[name] = input;
    return `{{${known ?? name}}}`;
  };
  const positional = (index: number, fallback?: string): string => {
    const names = hinted.map(inputName);
    const name = names[index] && names.indexOf(names[index]) === index ? names[index] : `arg${index + 1}`;
    const isOptional = /^\[|optional/i.test(hinted[index] ?? "") || isNo(fieldsOf(entries[index]).required);
    return use(name, { type: "string", default: fallback ?? (isOptional ? "" : undefined) });
  };
  const goal = body.replace(PLACEHOLDER, (all: string, ...found: (string | undefined)[]) => {
    const [indexed, digit, fallback, whole, named, asked, braced, at] = found;
    if (indexed) return positional(Number(indexed));
    if (digit && isAwkField(body, Number(at))) return all;
    if (digit && !all.includes("{") && !isArgument(Number(digit), Number(at))) {
      literals.push(`\`${all}\``);
      return all;
    }
    if (digit) return positional(Number(digit) - first, fallback);
    // Each of these tools runs a command without arguments, so only its hint can require them.
    const isRequired = /^<(?!optional)|\brequired\b/i.test(hint);
    if (whole)
      return use("arguments", { type: "text", description: hint || undefined, default: isRequired ? undefined : "" });
    // Only home-made prompts have placeholders in braces.
    if (braced && tool !== "custom" && !declared.includes(braced)) return literalTemplate(all);
    const isNamed =
      named &&
      (declared.includes(named) ||
        (tool === "codex" && /^[A-Z]\w+$/.test(named) && named === named.toUpperCase() && !SHELL_VARIABLE.test(named)));
    const name = isNamed ? named : (braced ?? asked);
    return name ? use(inputName(name) || "value", { type: "string" }) : all;
  });
  return { goal, inputs, literals: [...new Set(literals)] };
}

/** In a command that takes its arguments whole, a `$1` in a block of code is that code's own. */
function isExample(body: string, at: number): boolean {
  return /\$ARGUMENTS(?!\[)/.test(body) && (body.slice(0, at).match(/^\s*```/gm)?.length ?? 0) % 2 === 1;
}

function isAwkField(body: string, at: number): boolean {
  return /\bawk\b[^'\n]*'[^'\n]*$/.test(body.slice(Math.max(0, at - 200), at));
}
