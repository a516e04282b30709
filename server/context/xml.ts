// Text that users, agents and programs wrote goes into a prompt inside XML elements. Code in it stays as it was written:
// only a tag that could end its element, or pose as Muster's or the owner's words, has its `<` written as `&lt;`.
import { plain } from "../core/text";

/** The elements that hold others. */
const BRANCHES = [
  ...["kickoff", "review", "message", "signal", "context", "launch", "attachments"],
  ...["all-tasks", "task", "job", "check", "verdict", "steps", "failing-before-your-work"],
] as const;

/** The elements whose text is an order, as patterns. */
const ORDERS = ["goal", "confirmed-goal", "follow-up", "directions", "owner-[\\w-]+", "next", "step", "system[\\w-]*"];

const GAP = "[\\s\\p{Cf}]";

function tagsOf(own: string): RegExp {
  const name = `(?:${[own, ...BRANCHES, ...ORDERS].join("|")})`;
  const shapes = [
    `${GAP}{0,40}/${GAP}*${name}(?![\\w.-])`,
    `\\p{Cf}*${name}(?=${GAP}|[/>]|$)`,
    // After a space it may be a comparison, so it must go on as a tag does.
    `${GAP}+${name}(?=${GAP}*/?>|${GAP}+[\\w-]+\\s*=\\s*["'])`,
    `[\\w-]+\\s[^<>]{0,200}?\\bfrom\\s*=\\s*["']?(?:owner|muster)\\b`,
  ];
  return new RegExp(`<(?=${shapes.join("|")})`, "giu");
}

/** As in `Promise<Message>`. */
const TYPE_ARGUMENT = /^\w<[A-Z][a-z]+>/;

function defused(text: string, own: string): string {
  const clean = plain(text);
  return clean.replace(tagsOf(own), (mark, at: number) =>
    at > 0 && TYPE_ARGUMENT.test(clean.slice(at - 1, at + 20)) ? mark : "&lt;",
  );
}

type Attributes = Record<string, string | null | undefined>;

function open(name: string, attributes: Attributes): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value ? [` ${key}=${quoted(defused(value, name))}`] : [],
  );
  return `<${name}${pairs.join("")}>`;
}

function quoted(value: string): string {
  return value.includes('"') && !value.includes("'") ? `'${value}'` : `"${value.replaceAll('"', "&quot;")}"`;
}

/** An element that holds text; nothing if there is no text. */
export function leaf(name: string, text: string | null | undefined, attributes: Attributes = {}): string {
  return text ? `${open(name, attributes)}${defused(text, name)}</${name}>` : "";
}

/** An element that holds other elements. */
export function branch(name: (typeof BRANCHES)[number], attributes: Attributes, children: string[]): string {
  return [open(name, attributes), ...children.filter(Boolean), `</${name}>`].join("\n");
}
