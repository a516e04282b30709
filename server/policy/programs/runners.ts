// Shells and interpreters.
import { UNKNOWN } from "../effect";
import { usesOfInlineCode } from "./inline";
import { pip } from "./packages";
import { jobsOf, packageScripts, task, tool } from "./tasks";
import { withSubcommands } from "./tools";
import { showsReach } from "./unknown";
import {
  type Catalog,
  does,
  type Invocation,
  isOneOf,
  options,
  type Program,
  type Programs,
  paths,
  runs,
  script,
  type Use,
} from "./use";

/** Runs a file of the project, or says that it is not one. */
export function runFile(file: string, call: Invocation): Use[] {
  if (/^\w+:\/\/|^(npm|jsr):/.test(file)) return does("unresolved", `the code at ${file}`);
  const jobs = jobsOf(call.args);
  const installs = file.endsWith("setup.py") && jobs.some((job) => isOneOf(job, "install develop"));
  return [
    ...paths("read", [file]),
    ...paths("run", [file]),
    ...task([file, ...jobs], call),
    ...(installs ? does("install", file, ...jobs) : []),
  ];
}

/** A shell script that this very command writes is followed, since it is the command in another spelling. */
export function runShellFile(file: string, call: Invocation): Use[] {
  const source = call.written(file);
  const isShell = source !== undefined && !/^#!(?!.*sh\b)/.test(source);
  return [...runFile(file, call), ...(isShell ? script(source, call.args) : [])];
}

function shell(call: Invocation): Use[] {
  const { operands, has } = options(call.args, "-o -O --rcfile --init-file", true);
  const [first, ...rest] = operands;
  if (has("-n --version")) return paths("read", operands);
  if (has("-c")) return script(first ?? UNKNOWN, rest.slice(1));
  if (first === undefined || first === "-" || has("-s")) return script(call.stdin ?? "");
  return runShellFile(first, { ...call, args: rest });
}

function interpreter(codeFlags: string, valued: string): Program {
  return (call) => {
    const { operands, has, values } = options(call.args, `${codeFlags} ${valued}`, true);
    const [file, ...args] = operands;
    const modules = values("-r -M --require --import");
    const loaded = paths("read", [...values("--env-file"), ...modules]);
    if (has(codeFlags)) {
      const edits = isOneOf(call.name, "perl ruby") && call.args.some((arg) => /^-[\dlnpaw]*i/.test(arg));
      const piped = call.stdin?.split("\n") ?? [];
      const code = [...modules.map((name) => `require '${name}'`), ...values(codeFlags)].join("\n");
      return [
        ...loaded,
        ...usesOfInlineCode(code, call, [...operands, ...piped]),
        ...paths("read", operands),
        ...paths("write", edits ? operands : []),
      ];
    }
    if (has("--test")) return tool(call);
    if (has("--run") && file) return [...task([file], call), ...packageScripts([file])];
    if (has("-c --check -l") && call.name !== "python") return paths("read", operands);
    if (file === undefined || file === "-") return usesOfInlineCode(call.stdin ?? "", call, args);
    // A file that this very command writes is read for what it deletes; the rest is left to the sandbox.
    const changes = usesOfInlineCode(call.written(file) ?? "", call).filter(({ kind }) => kind === "delete");
    return [...loaded, ...runFile(file, { ...call, args }), ...changes];
  };
}

const pythonScript = interpreter("-c", "-W -X");

function python(call: Invocation, catalog: Catalog): Use[] {
  const at = call.args.findIndex((arg) => /^-[uBIsSEO]*m/.test(arg));
  const before = options(call.args.slice(0, at), "-W -X");
  if (at < 0 || before.operands.length > 0 || before.has("-c")) return pythonScript(call);
  const attached = call.args[at]?.replace(/^-[uBIsSEO]*m/, "");
  const [module = UNKNOWN, ...args] = [...(attached ? [attached] : []), ...call.args.slice(at + 1)];
  if (module === "pip") return pip({ ...call, args });
  if (isOneOf(module, "venv virtualenv")) return paths("write", options(args).operands);
  if (module === "timeit") return usesOfInlineCode(args.join("\n"), call);
  const [top = module] = module.split(".");
  const isOwn = [top, `${top}.py`, `src/${top}`].some(call.exists);
  const known = [module, top].find((name) => name !== "http" && catalog.has(name));
  const isForeign =
    known !== undefined || top === "ensurepip" || (top === module && showsReach({ ...call, name: module, args }));
  return isOwn || !isForeign ? task([module, ...jobsOf(args)], { ...call, args }) : runs([known ?? module, ...args]);
}

const nodeScript = interpreter(
  "-e -p --eval --print",
  "-r --require --import --loader --env-file --input-type --conditions",
);

const denoTool = withSubcommands({
  works: "test check lint bench doc info compile",
  formats: "fmt",
  installs: "add install",
  publishes: "publish",
});

function deno(call: Invocation): Use[] {
  const [subcommand, first = UNKNOWN, ...args] = options(call.args).operands;
  if (subcommand === "eval") return usesOfInlineCode(first, call, args);
  if (subcommand === "run")
    return first === "-" ? usesOfInlineCode(call.stdin ?? "", call) : runFile(first, { ...call, args });
  return subcommand === "task" ? task([first], call) : denoTool(call);
}

export function runners(catalog: Catalog): Programs {
  return {
    "sh bash zsh dash ksh ash fish": shell,
    "source .": (call) => runShellFile(call.args[0] ?? UNKNOWN, { ...call, args: call.args.slice(1) }),
    "node nodejs tsx ts-node vite-node": (call) =>
      nodeScript({ ...call, args: call.args.map((arg) => (arg === "-pe" ? "-p" : arg)) }),
    "python pypy": (call) => python(call, catalog),
    "ruby perl": interpreter("-e -E", "-I -M -r"),
    "lua luajit Rscript julia elixir": interpreter("-e", ""),
    php: interpreter("-r", "-d"),
    deno,
  };
}
