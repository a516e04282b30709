// Stream editors, whose small languages can also write files and start programs.
import { patchedFiles } from "../../core/model/patch";
import { UNKNOWN } from "../effect";
import { does, type Invocation, options, type Programs, paths, type Use } from "./use";

function sed({ args }: Invocation): Use[] {
  // BSD sed takes the backup's suffix as an argument of its own.
  const plain = args
    .filter((arg, index) => !(arg === "" && args[index - 1] === "-i"))
    .map((arg) => arg.replace(/^(-[nErs]*i).+/, "$1"));
  const { operands, has, values } = options(plain, "-e -f --expression --file");
  const isNamed = has("-e -f --expression --file");
  const code = (isNamed ? values("-e --expression") : operands.slice(0, 1)).join("\n");
  const commands = code
    .replace(/s([^\w\s\\])(?:\\.|(?!\1)[^\\\n])*\1(?:\\.|(?!\1)[^\\])*\1[gipIM\d]*/gs, ";")
    .replace(/(?<=(?:^|[;{\n,])\s{0,40})\/(?:\\.|[^/\\\n])*\//g, "")
    .replace(/(^|[;{\n])[\d,$ ]*[aic](\\\n|[^\n])*/g, "$1");
  const files = [...commands.matchAll(/(?:^|[;{\n])[\d,$! ]*([rRwW]) +(.+)/g)];
  const inputs = isNamed ? operands : operands.slice(1);
  return [
    ...paths("read", [...inputs, ...values("-f --file")]),
    ...paths("write", has("-i --in-place") ? inputs : []),
    ...files.flatMap(([, command = "", path = ""]) => paths(/r/i.test(command) ? "read" : "write", [path])),
    ...(/(^|[;{\n])[\d,$! ]*e[gip]*( |;|$)/m.test(commands)
      ? does("unresolved", "the command that sed would run")
      : []),
  ];
}

function awk({ name, args }: Invocation): Use[] {
  const { operands, has, values } = options(args, "-F -v -f -i");
  const written: string[] = [];
  const code = (has("-f") ? "" : (operands[0] ?? ""))
    .replace(/(\bprintf?\b[^;{}>\n]*)>>?\s*"([^"\\]*)"(?=\s*[;}])/g, (_, print: string, path: string) => {
      written.push(path);
      return print;
    })
    .replace(/"(?:\\.|[^"\\])*"/g, '""');
  const files = operands.slice(has("-f") ? 0 : 1).filter((operand) => !/^\w+=/.test(operand));
  const reaches =
    /\bsystem\s*\(|\bgetline\b[^;}]*<|\|&?\s*getline|\bprintf?\b(?:[^;{}()>|\n]|\([^()]*\))*(>|\|(?!\|))|\bENVIRON\b/.test(
      code,
    );
  return [
    ...paths("read", [...files, ...values("-f")]),
    ...paths("write", [...written, ...(has("-i") ? files : [])]),
    ...(reaches ? does("unresolved", `what this ${name} program would run or write`) : []),
  ];
}

function ed({ name, args, stdin }: Invocation): Use[] {
  const reaches = stdin?.includes(UNKNOWN) || /^[\d,$]*(!|[wWrefE]q? +\S)/m.test(stdin ?? "");
  return [
    ...paths("write", options(args).operands),
    ...(reaches ? does("unresolved", `what ${name} would touch`) : []),
  ];
}

/** Codex's patch tool, as a command. A part of the patch that cannot be read could name any file. */
function applyPatch({ name, args, stdin }: Invocation): Use[] {
  const patch = args[0] ?? stdin ?? "";
  const { written, deleted } = patchedFiles(patch);
  const isUnread = patch.includes(UNKNOWN) || written.length === 0;
  return [
    ...paths("write", written),
    ...paths("delete", deleted),
    ...(isUnread ? does("unresolved", `what ${name} would touch`) : []),
  ];
}

export const EDITORS: Programs = {
  "apply_patch applypatch": applyPatch,
  "sed gsed": sed,
  "awk gawk mawk": awk,
  ed,
  sd: ({ args }) => paths("write", options(args).operands.slice(2)),
  rename: ({ args }) => {
    const [expression = "", ...files] = options(args).operands;
    const isPlain = /^[sy]\/[^/]*\/(?!\.\.)[^/]*\/[gi]*$|^[\w.-]+$/.test(expression);
    return [...paths("write", files), ...(isPlain ? [] : does("unresolved", "where rename would move files"))];
  },
};
