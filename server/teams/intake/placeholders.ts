// A command's arguments as a factory's inputs.
import { type Inputs, sameName } from "../../core/factory";
import { fieldsOf, isMap, listOf, textOf } from "./front-matter";
import type { Item } from "./setup";

const PLACEHOLDER =
  /\$\$|\$ARGUMENTS\[(\d)\]|\$\{?(\d)(?::-([^}]*))?(?![\d]|[.,]\d)\}?|(\$ARGUMENTS\b|\$\{ARGUMENTS\}|\$@|\$\{@[:\d]*\})|\$([A-Za-z]\w*)|\$\{input:(\w+)[^}]*\}|(?<!\$)\{\{\s*([A-Za-z][\w-]*)\s*\}\}/g;
const SHELL_VARIABLE = /^(HOME|PATH|PWD|USER|SHELL|PORT|CI|EDITOR|TMPDIR|CODEX_\w+)$|KEY|TOKEN|SECRET/;

function inputName(words: string): string {
  return words
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^[_\d]+|_+$/g, "")
    .slice(0, 30);
}

export function withInputs({ tool, fields, body }: Item): { goal: string; inputs: Inputs } {
  const written = fields.argumenthint;
  const hint = Array.isArray(written) ? written.map((word) => `[${textOf(word)}]`).join(" ") : textOf(written);
  const declared = [fields.arguments ?? fields.args ?? []]
    .flat()
    .flatMap((each) => listOf(isMap(each) ? fieldsOf(each).name : each));
  const hinted = declared.length > 0 ? declared : (hint.match(/\[[^\]]*\]|<[^>]*>|\S+/g) ?? []);
  // Newer Claude Code counts from $0; everything else from $1.
  const first = /\$0(?![\d]|[.,]\d)|\$ARGUMENTS\[/.test(body) ? 0 : 1;
  const inputs: Inputs = {};
  const use = (name: string, input: Inputs[string]): string => {
    const known = Object.keys(inputs).find((other) => sameName(other, name));
    if (!known) inputs[name] = input;
    return `{{${known ?? name}}}`;
  };
  const positional = (index: number, fallback?: string): string => {
    const names = hinted.map(inputName);
    const name = names[index] && names.indexOf(names[index]) === index ? names[index] : `arg${index + 1}`;
    return use(name, { type: "string", default: fallback });
  };
  const goal = body.replace(PLACEHOLDER, (all: string, ...found: (string | undefined)[]) => {
    const [indexed, digit, fallback, whole, named, asked, braced, at] = found;
    if (indexed) return positional(Number(indexed));
    if (digit) return isAwkField(body, Number(at)) ? all : positional(Number(digit) - first, fallback);
    if (whole) return use("arguments", { type: "text", description: hint || undefined });
    const isNamed =
      named &&
      (declared.includes(named) ||
        (tool === "codex" && /^[A-Z]\w+$/.test(named) && named === named.toUpperCase() && !SHELL_VARIABLE.test(named)));
    const name = isNamed ? named : (braced ?? asked);
    return name ? use(inputName(name) || "value", { type: "string" }) : all;
  });
  return { goal, inputs };
}

function isAwkField(body: string, at: number): boolean {
  return /\bawk\b[^'\n]*'[^'\n]*$/.test(body.slice(Math.max(0, at - 200), at));
}
