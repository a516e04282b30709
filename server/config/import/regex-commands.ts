// From a regular expression over a command line to the gate's patterns, which match a program and its words.
import { CommandPattern } from "../../core/model/rules";

/** Marks the end of a word, where the expression has `\b` or `$`. */
const END = "\0";

/** More spellings than a person would read in a policy. */
const MAX_FORMS = 200;

const SQL = /^(drop|truncate|delete|alter)\s+(database|table|schema|from)\b/i;
const SQL_CLIENTS = ["psql", "mysql", "sqlite3"];

const ATOM = /^(?:\\.|\[(?:\\.|[^\]\\])*\]|.)/s;
const GROUP = /^\((\?(?:[:=!]|<[=!]|<\w+>))?/;
const REPEAT = /^(?:[?*+]|\{\d+(?:,\d*)?\})\??/;

/** `lost` are the spellings that no pattern can say. */
export function commandsInRegex(source: string): { commands: string[]; lost: string[] } {
  const forms = spell(source.replace(/^\(\?i\)/, ""));
  const found = forms.map(patternsOf);
  const lost = forms.filter((_, index) => found[index]?.length === 0).map((form) => form.replaceAll(END, "").trim());
  return { commands: [...new Set(found.flat())], lost: forms.length > 0 ? lost : [source] };
}

/** Each text that the expression matches, with `*` for what varies. There is none if it is broken or has too many. */
function spell(source: string): string[] {
  let rest = source;
  const take = (pattern: RegExp): string => {
    const [found = ""] = pattern.exec(rest) ?? [];
    rest = rest.slice(found.length);
    return found;
  };
  function choices(): string[] {
    let forms = [""];
    while (rest && !/^[|)]/.test(rest)) {
      const opening = take(GROUP);
      const inner = opening ? choices() : formsOf(take(ATOM));
      if (opening) take(/^\)/);
      // Leaving out a look-around makes a ban wider, never narrower.
      const next = repeated(/[=!]$/.test(opening) ? [""] : inner, take(REPEAT));
      forms = [...new Set(forms.flatMap((form) => next.map((each) => form + each)))];
      if (forms.length > MAX_FORMS) throw new RangeError("too many spellings");
    }
    return take(/^\|/) ? [...forms, ...choices()] : forms;
  }
  try {
    new RegExp(source);
    return choices();
  } catch {
    return [];
  }
}

function formsOf(atom: string): string[] {
  if (atom === "^") return [""];
  if (atom === "$" || atom === "\\b") return [END];
  if (atom === "\\s" || atom === "\\t") return [" "];
  if (/^\[[\w/-]\w{0,7}\]$/.test(atom)) return [...atom.slice(1, -1)];
  if (/^\[(\\[st]| )+\]$/.test(atom)) return [" "];
  return /^(\.|\[.*|\\\w)$/s.test(atom) ? ["*"] : [atom.slice(-1)];
}

function repeated(forms: string[], repeat: string): string[] {
  if (!repeat || forms.every((form) => form === "*")) return forms;
  const more = repeat.startsWith("?") ? forms : forms.map((form) => (/^\w$/.test(form) ? `${form}*` : form));
  return /^(\?|\*|\{0)/.test(repeat) ? ["", ...more] : more;
}

function patternsOf(form: string): string[] {
  const isOpen = !/[\0 *]$/.test(form);
  const text = form
    .replace(/\0(?=\*)/g, " ")
    .replace(/\*\0?(?=--?[a-z])/gi, " ")
    .replaceAll(END, "")
    .replace(/\*+/g, "*")
    .replace(/^[\s*;&|]+/, "")
    .replace(/\s+/g, " ")
    .trim();
  if (SQL.test(text))
    return valid(SQL_CLIENTS.flatMap((client) => [`${client} "*${text}*"`, `${client} * "*${text}*"`]));
  const words = text.split(" ").filter((word) => word !== "*");
  if (!/^[a-z./][\w./*+-]*$/.test(words[0] ?? "")) return [];
  // The gate finds a short flag in any group, so it needs no `*` for the letters around it.
  const plain = words.map((word) => (/^-\*?[a-z][a-z*]*$/i.test(word) ? word.replaceAll("*", "") : word));
  const isShortFlag = /^-[a-z]+$/i.test(plain.at(-1) ?? "");
  return valid([`${plain.join(" ")}${isOpen && !isShortFlag ? "*" : ""}`]);
}

function valid(patterns: string[]): string[] {
  return patterns.filter((pattern) => CommandPattern.safeParse(pattern).success);
}
