// Putting an input's value into a shell command, so that it stays text.
import { fillTemplate, namesIn, type Values } from "../../core/model/factory";
import { simpleCommands } from "../../proof/reach";

type Quoting = "" | "'" | '"' | "unsafe";

/** How the shell reads what stands at the end of `start`. */
function quotingAfter(start: string): Quoting {
  const open: string[] = [];
  for (let at = 0; at < start.length; at++) {
    const [inside, rest, mark] = [open.at(-1), start.slice(at, at + 3), start.charAt(at)];
    if (inside === "'" || inside === "\n") {
      if (mark === inside) open.pop();
    } else if (mark === "\\") {
      if (++at === start.length) return "unsafe";
    } else if (mark === inside) open.pop();
    else if (/^\$(\(\(|\[)/.test(rest) || (inside !== '"' && /^(\$'|<<[^<]|\(\(|\[\[)/.test(rest))) return "unsafe";
    else if (/^\$[({]/.test(rest)) open.push(start.charAt(++at) === "(" ? ")" : "}");
    else if (mark === "`" || mark === '"') open.push(mark);
    else if (inside === '"') continue;
    else if (mark === "'" || mark === "(") open.push(mark === "(" ? ")" : mark);
    else if (mark === "#" && /^[\s;&|(]?$/.test(start.charAt(at - 1))) open.push("\n");
  }
  if (open.some((mark) => "`}\n".includes(mark))) return "unsafe";
  const inside = open.at(-1);
  return inside === "'" || inside === '"' ? inside : "";
}

export function fillCommand(template: string, values: Values): string {
  return fillTemplate(template, values, (value, at) => {
    const quoting = quotingAfter(template.slice(0, at));
    return `${quoting}'${value.replaceAll("'", "'\\''")}'${quoting}`;
  });
}

const MARK = "MUSTERINPUT";
const INTERPRETER = /^((ba|z|da|k)?sh|node|tsx|deno|bun|python[\d.]*|perl|ruby|php|psql|sqlite3)$/;
const READS_CODE = /^(eval|let|trap|ssh|sed|g?awk)$/;
const WRAPPER = /^(env|xargs|find|timeout|time|nice|nohup|sudo|command|exec)$/;

/** Whether a value could be read as code there, whatever its quotes. */
export function takesInputAsCode(template: string, names: string[]): boolean {
  let isUnsafe = false;
  const marked = fillTemplate(template, Object.fromEntries(names.map((name) => [name, MARK])), (mark, at) => {
    isUnsafe ||= quotingAfter(template.slice(0, at)) === "unsafe";
    return mark;
  });
  if (isUnsafe || namesIn(template).length === 0) return isUnsafe;
  return simpleCommands(marked).some((words) => words[0] === MARK || codeIn(words).some((word) => word.includes(MARK)));
}

/** The words of a simple command that its program reads as code. */
function codeIn(words: string[]): string[] {
  const programs = words.map((word) => word.split("/").at(-1) ?? "");
  const inline = words.filter(
    (word, at) =>
      (/^(-\w*[cep]|--eval|--print)$/.test(words[words[at - 1] === "--" ? at - 2 : at - 1] ?? "") ||
        /^--(eval|print)=/.test(word)) &&
      programs.slice(0, at).some((program) => INTERPRETER.test(program)),
  );
  const start = WRAPPER.test(programs[0] ?? "") ? programs.findIndex((program) => READS_CODE.test(program)) : 0;
  const [program = "", args] = [programs[start], words.slice(start + 1)];
  if (!READS_CODE.test(program)) return inline;
  return [...inline, ...(/sed|awk/.test(program) ? scriptsIn(args) : args)];
}

/** Those that sed or awk is given by option, and its first operand. */
function scriptsIn(args: string[]): string[] {
  const given = args.filter((arg, at) => /^(-\w*e|--expression)$/.test(args[at - 1] ?? "") || /^(-e|--expr)/.test(arg));
  const first = args.find((arg, at) => !arg.startsWith("-") && !/^-[Fv]$/.test(args[at - 1] ?? "") && arg !== "");
  return [...given, first ?? ""];
}
