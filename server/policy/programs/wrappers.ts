// Programs that start the command that they are given.
import { SOME, UNKNOWN } from "../effect";
import {
  does,
  type Invocation,
  options,
  type Program,
  type Programs,
  paths,
  runs,
  script,
  type Use,
  within,
} from "./use";

function wrapper(valued = "", ownOperands = 0): Program {
  return ({ args }) => runs(options(args, valued, true).operands.slice(ownOperands));
}

/** Each operand is a whole command line. */
function commandLines(valued: string, commandFlags = ""): Program {
  return ({ args }) => {
    const { operands, values } = options(args, `${valued} ${commandFlags}`);
    return [...values(commandFlags), ...operands].flatMap((line) =>
      script(line.replace(/^(npm|pnpm|yarn|bun):/, "$1 run ")),
    );
  };
}

function env({ name, args }: Invocation): Use[] {
  const { operands, has, values } = options(args[0] === "-" ? args.slice(1) : args, "-u -C -S --unset --chdir", true);
  if (has("-S --split-string")) return does("unresolved", "what env -S would run");
  const at = operands.findIndex((operand) => !/^\w+=/.test(operand));
  return at < 0
    ? does("environment", name)
    : within(values("-C --chdir"), runs(operands.slice(at), operands.slice(0, at)));
}

function xargs({ args, stdin }: Invocation): Use[] {
  const valued = "-I -J -n -P -L -d -a -s -E --max-args --max-procs --delimiter --arg-file";
  const { operands, has, values } = options(args, valued, true);
  const separators = values("-d --delimiter").filter((separator) => separator.length === 1);
  const lines = separators.reduce((text, separator) => text.replaceAll(separator, "\n"), stdin ?? UNKNOWN);
  const items = has("-a --arg-file")
    ? [UNKNOWN]
    : lines
        .replace(/["'\\]/g, "")
        .split(/\s+/)
        .filter(Boolean);
  const mark = values("-I -J --replace")[0] ?? (has("-i --replace") ? "{}" : undefined);
  const argv = operands.length > 0 ? operands : ["echo"];
  const commands = mark
    ? (items.length > 0 ? items : [SOME]).map((item) => argv.map((word) => word.replaceAll(mark, () => item)))
    : [[...argv, ...items]];
  return [...paths("read", values("-a --arg-file")), ...commands.flatMap((command) => runs(command))];
}

function parallel({ args, stdin }: Invocation): Use[] {
  const { operands, has } = options(args, "-j -n -N -P --jobs", true);
  if (has("-S -a --sshlogin --arg-file") || operands.includes("::::"))
    return does("unresolved", "what parallel would run");
  const at = operands.indexOf(":::");
  const template = (at < 0 ? operands : operands.slice(0, at)).join(" ");
  const items = at < 0 ? (stdin ?? UNKNOWN).split("\n").filter(Boolean) : operands.slice(at + 1);
  const marked = /\{[./]*\}/.test(template) ? template : `${template} {}`;
  return items.flatMap((item) => script(marked.replace(/\{[./]*\}/g, () => item)));
}

function flock({ args }: Invocation): Use[] {
  const [lock = "", ...argv] = options(args, "-w -E --timeout", true).operands;
  return [...paths("write", [lock]), ...(argv[0] === "-c" ? script(argv[1] ?? UNKNOWN) : runs(argv))];
}

export const WRAPPERS: Programs = {
  "nohup setsid caffeinate chronic unbuffer busybox valgrind": wrapper(),
  exec: wrapper("-a"),
  "nice ionice": wrapper("-n -c"),
  stdbuf: wrapper("-i -o -e"),
  "xvfb-run": wrapper("-s -n"),
  "taskset chrt": wrapper("", 1),
  "timeout gtimeout": wrapper("-s -k --signal --kill-after", 1),
  time: ({ args }) => {
    const { operands, values } = options(args, "-o -f --output --format", true);
    return [...paths("write", values("-o --output")), ...runs(operands)];
  },
  watch: ({ args }) => script(options(args, "-n --interval", true).operands.join(" ")),
  hyperfine: commandLines("-w -r -m -M --warmup --runs", "-p -s -c --prepare --setup --cleanup"),
  concurrently: commandLines("-n -c -p -s --names --prefix --prefix-colors --success"),
  "env cross-env": env,
  flock,
  xargs,
  parallel,
};
