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
  within,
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
  const valued =
    "-e -f -m -A -B -C --regexp --file --include --exclude --exclude-dir --max-count --context --after-context --before-context";
  const { operands, has, values } = options(
    args.filter((arg, index) => !(args[index - 1] === "--color" && isOneOf(arg, "always never auto"))),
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
      ...roots.flatMap((root) => {
        const inFolder = arg.endsWith("dir");
        const command = runs(argv.map((word) => word.replaceAll("{}", () => `${inFolder ? "." : root}/${name}`)));
        return within(inFolder ? [root] : [], command);
      }),
    ];
  });
  const printsNames = !rest.some((arg) => /^-(printf|ls|exec|ok)/.test(arg));
  return [...paths("list", roots), ...actions, ...(printsNames ? namesUnder(roots, name) : prints(UNKNOWN))];
}

function fd({ args }: Invocation): Use[] {
  const at = args.findIndex((arg) => isOneOf(arg, "-x -X --exec --exec-batch"));
  const valued = "-e -t -E -d --extension --type --exclude --max-depth --search-path --base-directory";
  const { operands, has, values } = options(at < 0 ? args : args.slice(0, at), valued);
  if (has("-x -X --exec --exec-batch")) return does("unresolved", "the commands that fd would run");
  const given = [...operands.slice(1), ...values("--search-path --base-directory")];
  const roots = given.length > 0 ? given : ["."];
  const name = has("-H -u --hidden") ? UNKNOWN : SOME;
  const argv = at < 0 ? [] : args.slice(at + 1).map((word) => word.replace(/\{[./]*\}/g, "{}"));
  const template = argv.length === 0 || argv.some((word) => word.includes("{}")) ? argv : [...argv, "{}"];
  const commands = roots.flatMap((root) =>
    runs(template.map((word) => word.replaceAll("{}", () => `${root}/${name}`))),
  );
  return [...paths("list", roots), ...commands, ...(at < 0 ? namesUnder(roots, name) : [])];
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
  "true false : sleep wait jobs disown fg bg times return break continue shopt ulimit umask hash let clear sync": () =>
    prints(""),
  "which type whereis uname whoami id groups uptime free df ps pgrep pidof pstree lsof ss netstat tr expr bc tput locale getconf yes man history help cal envsubst w who top lscpu lsblk vmstat sw_vers lsb_release getent":
    () => [],
  "seq nproc arch": () => prints(SOME),
  date: ({ args }) =>
    options(args, "-d -r").has("-s --set")
      ? does("administer", "date --set")
      : prints(/\+(\/|.*\.\.)/.test(args.join(" ")) ? UNKNOWN : SOME),
  hostname: ({ args }) => (options(args).operands.length > 0 ? does("unknown", "hostname", ...args) : prints(SOME)),
  echo: ({ args }) =>
    prints(
      args.some((arg) => arg.includes("\\")) ? UNKNOWN : `${args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" ")}\n`,
    ),
  printf: ({ args: [format = "", ...values] }) => {
    // Only the plain forms are followed: lines of text, or one value to a line.
    if (/^%s(\\[n0])?$/.test(format)) return prints(values.join(format === "%s" ? "" : "\n"));
    return /%|\\[^n]/.test(format) ? [] : prints(format.replaceAll("\\n", "\n"));
  },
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
  "tree du stat realpath readlink eza exa lsd dust": ({ name, args }) => {
    const { operands, values } = options(args, name === "tree" ? "-I -P -L -o" : "--format --exclude");
    return [...paths("list", operands), ...paths("write", values("-o"))];
  },
  "cat tac": filter(),
  "head tail": filter("-n -c"),
  "sort shuf": filter("-k -t -S", "-o --output"),
  "wc nl less more bat file strings od hexdump rev fold fmt column paste comm join cmp expand zcat cksum md5 md5sum shasum sha1sum sha256sum sha512sum nm objdump readelf batcat colordiff sdiff diff3 unexpand pr numfmt tsort bzcat xzcat zstdcat zipinfo b2sum ldd size identify pdfinfo":
    reader(),
  "base64 base32 iconv xmllint": ({ args }) => {
    const { operands, values } = options(args, "-o --output --xpath");
    return [...paths("read", operands), ...paths("write", values("-o --output"))];
  },
  cut: reader("-d -f -c -b"),
  "diff cloc tokei": ({ args }) => paths("search", options(args, "-x -I --exclude").operands),
  uniq: secondIsOutput("-f -s -w"),
  xxd: secondIsOutput("-l -s -c -g"),
  "grep egrep fgrep zgrep ugrep rg ag ack": grep,
  find,
  "fd fdfind": fd,
  "jq yq": query,
};
