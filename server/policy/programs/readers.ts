// Programs that read, search and filter.
import { basename, dirname } from "node:path";
import { SOME, UNKNOWN } from "../effect";
import { isSecretName } from "../place";
import {
  does,
  type Invocation,
  isOneOf,
  options,
  type Program,
  type Programs,
  paths,
  prints,
  runs,
  type Use,
} from "./use";

/** What a listing of these folders prints. */
export function namesUnder(folders: string[], name = SOME): Use[] {
  return prints((folders.length > 0 ? folders : ["."]).map((folder) => `${folder}/${name}\n`).join(""));
}

function reader(valued = ""): Program {
  return ({ args }) => paths("read", options(args, valued).operands);
}

/** With no file to read, it prints some of the lines that it is given. */
function filter(valued = "", output = ""): Program {
  return ({ args, stdin }) => {
    const { operands, values } = options(args, `${valued} ${output}`);
    return [
      ...paths("read", operands),
      ...paths("write", values(output)),
      ...prints(operands.length > 0 ? UNKNOWN : (stdin ?? "")),
    ];
  };
}

function grep({ name, args, stdin }: Invocation): Use[] {
  const isGrep = name.endsWith("grep");
  const valued = "-e -f -m -A -B -C --regexp --file --include --exclude --exclude-dir --max-count --context";
  const { operands, has, values } = options(
    args,
    isGrep
      ? `${valued} -d`
      : `${valued} -g -t -T -r -M -j --glob --iglob --type --type-not --replace --max-depth --pre --sort`,
  );
  const files = has("-e -f --regexp --file --files") ? operands : operands.slice(1);
  const isDeep = isGrep ? has("-r -R -d --recursive --dereference-recursive") : files.length > 0 || stdin === null;
  const roots = isDeep && files.length === 0 ? ["."] : files;
  const lines = roots.length > 0 || has("-o -n -c") ? UNKNOWN : (stdin ?? "");
  return [
    ...paths(has("--files") ? "list" : isDeep ? "search" : "read", roots),
    ...paths("read", [...values("-f --file"), ...values("--include -g --glob").filter(isSecretName)]),
    ...values("--pre").flatMap((program) => runs([program, UNKNOWN])),
    ...(has("-l -L --files --files-with-matches")
      ? isDeep
        ? namesUnder(roots)
        : prints(files.join("\n"))
      : prints(lines)),
  ];
}

function find({ args }: Invocation): Use[] {
  const rest = args.slice(args.findIndex((arg) => !/^-[HLPE]$/.test(arg)));
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const given = end < 0 ? rest : rest.slice(0, end);
  const roots = given.length > 0 ? given : ["."];
  const wanted = rest.filter(
    (_, index) => /^-i?name$/.test(rest[index - 1] ?? "") && !/^(!|-not)$/.test(rest[index - 2] ?? ""),
  );
  const name = wanted.find((each) => isSecretName(each) || /^(id_|\.git$)|\.(pem|key)$/.test(each)) ?? SOME;
  const found = roots.map((root) => `${root}/${name}`);
  const actions = rest.flatMap((arg, index): Use[] => {
    if (arg === "-delete") return paths("delete", found);
    if (/^-(fprint[0f]?|fls)$/.test(arg)) return paths("write", rest.slice(index + 1, index + 2));
    if (!/^-(exec|ok)(dir)?$/.test(arg)) return [];
    const stop = rest.findIndex((word, at) => at > index && (word === ";" || word === "+"));
    const argv = rest.slice(index + 1, stop < 0 ? undefined : stop);
    return [
      ...paths("search", roots),
      ...found.flatMap((path) => runs(argv.map((word) => word.replaceAll("{}", () => path)))),
    ];
  });
  const printsNames = !rest.some((arg) => /^-(printf|ls|exec|ok)/.test(arg));
  return [...paths("list", roots), ...actions, ...(printsNames ? namesUnder(roots, name) : prints(UNKNOWN))];
}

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
    .replace(/\/(?:\\.|[^/\\\n])*\//g, "")
    .replace(/(^|[;{\n])[\d,$ ]*[aic](\\\n|[^\n])*/g, "$1");
  const files = [...commands.matchAll(/(?:^|[;{\n])[\d,$! ]*([rRwW]) +(.+)/g)];
  const inputs = isNamed ? operands : operands.slice(1);
  return [
    ...paths("read", [...inputs, ...values("-f --file")]),
    ...paths("write", has("-i --in-place") ? inputs : []),
    ...files.flatMap(([, command = "", path = ""]) => paths(/r/i.test(command) ? "read" : "write", [path])),
    ...(/(^|[;{\n])[\d,$! ]*e( |;|$)/m.test(commands) ? does("unresolved", "the command that sed would run") : []),
  ];
}

function awk({ name, args }: Invocation): Use[] {
  const { operands, has, values } = options(args, "-F -v -f -i");
  const code = (has("-f") ? "" : (operands[0] ?? "")).replace(/"(?:\\.|[^"\\])*"/g, '""');
  const files = operands.slice(has("-f") ? 0 : 1).filter((operand) => !/^\w+=/.test(operand));
  const reaches =
    /\bsystem\s*\(|\bgetline\b[^;}]*<|\|&?\s*getline|\bprintf?\b(?:[^;{}()>|\n]|\([^()]*\))*(>|\|(?!\|))|\bENVIRON\b/.test(
      code,
    );
  return [
    ...paths("read", [...files, ...values("-f")]),
    ...paths("write", has("-i") ? files : []),
    ...(reaches ? does("unresolved", `what this ${name} program would run or write`) : []),
  ];
}

function query({ name, args }: Invocation): Use[] {
  const withoutPairs = args.filter(
    (_, index) => ![0, 1, 2].some((back) => isOneOf(args[index - back], "--arg --argjson")),
  );
  const { operands, has } = options(withoutPairs, "--indent");
  const files = operands.slice(has("-f --from-file") ? 0 : 1);
  const seesEnvironment = /\$ENV\b|(^|[\s|(])env\b/.test(operands[0] ?? "");
  return [
    ...paths("read", files),
    ...paths("write", name === "yq" && has("-i --inplace") ? files : []),
    ...(seesEnvironment ? does("environment", name) : []),
  ];
}

function secondIsOutput(valued: string): Program {
  return ({ name, args, stdin }) => {
    const { operands } = options(args, valued);
    const lines = name === "uniq" && args.length === 0 ? (stdin ?? "") : UNKNOWN;
    return [...paths("read", operands.slice(0, 1)), ...paths("write", operands.slice(1)), ...prints(lines)];
  };
}

export const READERS: Programs = {
  "true false : sleep wait jobs return break continue shopt ulimit umask hash let clear sync": () => prints(""),
  "which type whereis uname whoami id groups uptime free df ps pgrep lsof ss netstat tr expr bc tput locale getconf yes man":
    () => [],
  "seq nproc arch": () => prints(SOME),
  date: ({ args }) => (options(args, "-d -r").has("-s --set") ? does("unknown", "date --set") : prints(SOME)),
  hostname: ({ args }) => (options(args).operands.length > 0 ? does("unknown", "hostname", ...args) : prints(SOME)),
  echo: ({ args }) =>
    prints(
      args.some((arg) => arg.includes("\\")) ? UNKNOWN : `${args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" ")}\n`,
    ),
  printf: () => [],
  basename: ({ args: [path = "", suffix] }) => prints(path.includes(UNKNOWN) ? SOME : basename(path, suffix)),
  dirname: ({ args: [path = ""] }) => prints(path.includes(UNKNOWN) ? UNKNOWN : dirname(path)),
  "test [": ({ args }) =>
    paths(
      "list",
      args.filter((_, index) => /^-[edfrwxsL]$/.test(args[index - 1] ?? "")),
    ),
  ls: ({ args }) => {
    const { operands, has } = options(args, "-I --ignore");
    return [...paths("list", operands.length > 0 ? operands : ["."]), ...(has("-l -a -A") ? [] : namesUnder(operands))];
  },
  "tree du stat realpath readlink eza": ({ name, args }) => {
    const { operands, values } = options(args, name === "tree" ? "-I -P -L -o" : "--format --exclude");
    return [...paths("list", operands), ...paths("write", values("-o"))];
  },
  "cat tac": filter(),
  "head tail": filter("-n -c"),
  "sort shuf": filter("-k -t -S", "-o --output"),
  "wc nl less more bat file strings od hexdump rev fold fmt column paste comm join cmp expand zcat cksum md5 md5sum shasum sha1sum sha256sum sha512sum nm objdump readelf":
    reader(),
  base64: ({ args }) => [
    ...paths("read", options(args, "-o").operands),
    ...paths("write", options(args, "-o").values("-o")),
  ],
  cut: reader("-d -f -c -b"),
  "diff cloc tokei": ({ args }) => paths("search", options(args, "-x -I --exclude").operands),
  uniq: secondIsOutput("-f -s -w"),
  xxd: secondIsOutput("-l -s -c -g"),
  "grep egrep fgrep zgrep rg ag ack": grep,
  find,
  "fd fdfind": ({ name, args }) => {
    const { operands, has } = options(args, "-e -t -E -d --extension --type --exclude --max-depth");
    if (has("-x -X --exec --exec-batch")) return does("unresolved", `the commands that ${name} would run`);
    return [...paths("list", operands.slice(1)), ...(has("-H -u --hidden") ? [] : namesUnder(operands.slice(1)))];
  },
  "sed gsed": sed,
  "awk gawk mawk": awk,
  "jq yq": query,
};
