// Programs that run something else: wrappers, shells and interpreters.
import { SOME, UNKNOWN } from "../effect";
import { pip } from "./packages";
import { task, tool } from "./tools";
import {
  does,
  type Invocation,
  isOneOf,
  options,
  type Program,
  type Programs,
  paths,
  runs,
  type Use,
  within,
} from "./use";

/** What lets inline code reach further than the paths that it spells out. */
const REACHES =
  /\b(child_process|subprocess|pty|ctypes|socket|urllib|requests|httpx|smtplib|ftplib|http\.client|Net::|LWP|Bun\.(spawn|\$))|(?<![\w.])(fetch|system|exec|eval|qx|__import__)\b\s*[("'{]|\bos\.(system|popen|exec|spawn|kill)|\bprocess\.kill|["'](node:)?(https?|net|dgram|tls)["']|\b(homedir|expanduser|Path\.home|Dir\.home)\b|\b(process\.env|os\.environ|ENV)\b(?!(\.get\(|[.[{])["']?(?!HOME|\w*(KEY|TOKEN|SECRET|PASS))[A-Z])/;
const WRITES =
  /\b(write_(text|bytes)|(write|append|copy)File\w*|createWriteStream|(rm|rmdir|unlink|rename|mkdir|cp|chmod|symlink|truncate)(Sync)?|rmtree|rm_rf?|makedirs|os\.(remove|replace)|shutil\.\w+|File\.(write|delete))\b|\bopen\w*\([^()]*,\s*(mode=)?["'][wax>]/;

function wrapper(valued = "", ownOperands = 0): Program {
  return ({ args }) => runs(options(args, valued, true).operands.slice(ownOperands));
}

function env({ name, args }: Invocation): Use[] {
  const { operands, has, values } = options(args, "-u -C -S --unset --chdir", true);
  if (has("-S --split-string")) return does("unresolved", "what env -S would run");
  const at = operands.findIndex((operand) => !/^\w+=/.test(operand));
  return at < 0
    ? does("environment", name)
    : within(values("-C --chdir"), runs(operands.slice(at), operands.slice(0, at)));
}

function xargs({ args, stdin }: Invocation): Use[] {
  const { operands, has, values } = options(args, "-I -n -P -L -d -a -s -E --max-args --max-procs", true);
  const items = has("-a --arg-file") ? [UNKNOWN] : (stdin ?? UNKNOWN).split(/\s+/).filter(Boolean);
  const mark = values("-I")[0] ?? (has("-i --replace") ? "{}" : undefined);
  const argv = operands.length > 0 ? operands : ["echo"];
  const commands = mark
    ? [...items, ...(items.length > 0 ? [] : [SOME])].map((item) =>
        argv.map((word) => word.replaceAll(mark, () => item)),
      )
    : [[...argv, ...items]];
  return [...paths("read", values("-a --arg-file")), ...commands.flatMap((command) => runs(command))];
}

/** Runs a file of the project, or says that it is not one. */
export function runFile(file: string, call: Invocation): Use[] {
  return [...paths("read", [file]), ...paths("run", [file]), ...task([file], call)];
}

function shell(call: Invocation): Use[] {
  const { operands, has } = options(call.args, "-o -O", true);
  const [first, ...rest] = operands;
  if (has("-n --version")) return paths("read", operands);
  if (has("-c")) return [{ kind: "script", source: first ?? UNKNOWN, args: rest.slice(1) }];
  if (first === undefined || first === "-" || has("-s"))
    return [{ kind: "script", source: call.stdin ?? "", args: [] }];
  return runFile(first, { ...call, args: rest });
}

function inline(code: string, { name }: Invocation): Use[] {
  if (code.includes(UNKNOWN)) return does("unresolved", "code that is only known once the command runs");
  const strings = [...code.matchAll(/(["'`])((?:(?!\1)[^\\\n]|\\.)*)\1/g)].map(([, , text = ""]) => text);
  const named = strings.filter((text) => /^([\w.~-]*\/)*[\w.-]*$/.test(text) && /[./]/.test(text));
  const writes = WRITES.test(code);
  const reaches = REACHES.test(code) || (isOneOf(name, "perl ruby php") && code.includes("`"));
  return [
    ...paths("run", ["."]),
    ...paths(
      "read",
      named.filter((text) => !/^\w+\.env$/.test(text)),
    ),
    ...paths("write", writes ? (named.length > 0 ? named : ["."]) : []),
    ...(reaches ? does("unresolved", `what this ${name} code would reach`) : []),
  ];
}

function interpreter(codeFlags: string, valued: string): Program {
  return (call) => {
    const { operands, has, values } = options(call.args, `${codeFlags} ${valued}`, true);
    const [file, ...args] = operands;
    const loaded = paths("read", values("--env-file -r --require --import"));
    if (has(codeFlags)) {
      const edits = isOneOf(call.name, "perl ruby") && has("-i");
      return [
        ...loaded,
        ...inline(values(codeFlags).join("\n"), call),
        ...paths("read", operands),
        ...paths("write", edits ? operands : []),
      ];
    }
    if (has("--test")) return tool(call);
    if (has("--run")) return task(operands.slice(0, 1), call);
    if (file === undefined || file === "-") return inline(call.stdin ?? "", call);
    return [...loaded, ...runFile(file, { ...call, args })];
  };
}

const pythonScript = interpreter("-c", "-W -X");

function python(call: Invocation): Use[] {
  const at = call.args.indexOf("-m");
  const isModule = at >= 0 && options(call.args.slice(0, at), "-W -X").operands.length === 0;
  if (!isModule) return pythonScript(call);
  const [module = UNKNOWN, ...args] = call.args.slice(at + 1);
  if (module === "pip") return pip({ ...call, args });
  if (module === "venv") return paths("write", options(args).operands);
  const top = module.split(".")[0];
  const isOwn = module === "build" || [`${top}`, `${top}.py`, `src/${top}`].some(call.exists);
  return isOwn ? task([module], { ...call, args }) : runs([module, ...args]);
}

const nodeScript = interpreter(
  "-e -p --eval --print",
  "-r --require --import --loader --env-file --input-type --conditions",
);

export const RUNNERS: Programs = {
  "nohup setsid exec time stdbuf caffeinate xvfb-run": wrapper(),
  "nice ionice": wrapper("-n -c"),
  "timeout gtimeout": wrapper("-s -k --signal --kill-after", 1),
  "env cross-env": env,
  xargs,
  "sh bash zsh dash ksh": shell,
  "source .": (call) => runFile(call.args[0] ?? UNKNOWN, { ...call, args: call.args.slice(1) }),
  "node nodejs tsx ts-node": (call) =>
    nodeScript({ ...call, args: call.args.map((arg) => (arg === "-pe" ? "-p" : arg)) }),
  python,
  "ruby perl": interpreter("-e -E", "-I -M -r"),
  php: interpreter("-r", "-d"),
};
