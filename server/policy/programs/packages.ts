// Package managers. Installing what the project already declares is ordinary; a new package is the owner's choice.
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

const FOLDER_FLAGS = "--prefix --cwd --dir -C";
const LOOKS = "ls list ll why explain outdated view info show search root bin prefix help query fund pack pm";
const ACCOUNT = "publish unpublish deprecate dist-tag owner access login logout adduser token npm";
const UNFAMILIAR = "link unlink cache store config set init create version edit explore self-update env patch global";

/** Runs a package's program, which is fetched first if the project does not have it. */
function execute(call: Invocation, isKnown: (name: string) => boolean): Use[] {
  const { operands, has, values } = options(call.args, "-p -c --package --call", true);
  const [name, ...args] = operands;
  if (has("-c --call")) return does("unresolved", `what ${call.name} would run`);
  if (name === undefined) return [];
  const fetches = has("-p --package") || /.@/.test(name);
  if (!fetches && isKnown(name)) return runs(operands);
  if (!fetches && call.exists(`node_modules/.bin/${name}`)) return runs([`node_modules/.bin/${name}`, ...args]);
  return [
    ...does("install", call.name, values("-p --package")[0] ?? name),
    ...(name.startsWith("muster") ? runs(["muster"]) : []),
  ];
}

function javascript(call: Invocation, isKnown: (name: string) => boolean): Use[] {
  const valued = `${FOLDER_FLAGS} --workspace --filter -F --loglevel${call.name === "npm" ? " -w" : ""}`;
  const leading = options(call.args, valued, true);
  const own = call.args.includes("--") ? call.args.slice(0, call.args.indexOf("--")) : call.args;
  const { operands, has, values } = options(own, `${valued} --omit --include --registry`);
  const [subcommand = call.name === "yarn" && own.length === 0 ? "install" : "help", first] = operands;
  const rest = { ...call, args: leading.operands.slice(1) };

  const uses = (): Use[] => {
    if (isOneOf(subcommand, ACCOUNT)) return does("publish", call.name, subcommand);
    if (isOneOf(subcommand, "exec x dlx")) return execute(rest, isKnown);
    if (subcommand === "workspace") return runs([call.name, ...rest.args.slice(1)]);
    if (isOneOf(subcommand, LOOKS) || (subcommand === "audit" && !first)) return [];
    if (isOneOf(subcommand, "config pkg") && isOneOf(first, "get list ls"))
      return /auth|token/i.test(operands[2] ?? "") ? does("credentials", "npm's token") : [];
    const isGlobal = has("-g --global --location --registry") || subcommand === "global";
    if (
      isGlobal ||
      isOneOf(subcommand, "add update up upgrade audit") ||
      (isOneOf(subcommand, "install i in") && first)
    ) {
      return does("install", call.name, ...operands.slice(0, 4));
    }
    if (isOneOf(subcommand, "install i ci rebuild prune")) return paths("run", ["."]);
    if (isOneOf(subcommand, "uninstall remove rm dedupe pkg") || (subcommand === "init" && !first))
      return paths("write", ["."]);
    if (isOneOf(subcommand, "run run-script"))
      return task(first ? [first] : [], { ...rest, args: rest.args.filter((arg) => arg !== first) });
    if (isOneOf(subcommand, "test t start build")) return tool(rest);
    if (call.name === "npm" || isOneOf(subcommand, UNFAMILIAR)) return does("unknown", call.name, subcommand);
    // The others run a script, a package's program or a file by its bare name.
    if (call.name === "bun" && (has("-e -p --eval") || /\.\w+$/.test(subcommand))) return runs(["node", ...call.args]);
    return isKnown(subcommand) ? runs(leading.operands) : task([subcommand], rest);
  };
  return within(values(FOLDER_FLAGS), uses());
}

export function pip(call: Invocation): Use[] {
  const { operands, has, values } = options(call.args, "-r -e -c --requirement --editable");
  const [subcommand, ...packages] = operands;
  if (subcommand === undefined || isOneOf(subcommand, "list show freeze check help")) return [];
  // Outside an environment in the worktree, even the project's own requirements would go into the user's Python.
  const isContained = /^(uv|[^/].*\/)/.test(call.name) || call.name.startsWith(call.place.worktree);
  const sources = [...packages, ...values("-r -e --requirement --editable")];
  const isDeclared =
    packages.every((name) => /^\.(\[.*\])?$/.test(name)) && !sources.some((source) => /^\/|:|\.\./.test(source));
  const isPlain = !has("-i -t --user --system --target --prefix --index-url --extra-index-url");
  return subcommand === "install" && isContained && isDeclared && isPlain
    ? paths("run", ["."])
    : does("install", "pip", ...operands.slice(0, 4));
}

/** uv, Poetry, Bundler and the like. */
function environment(call: Invocation): Use[] {
  const [subcommand, ...args] = options(call.args, "", true).operands;
  if (call.args.some((arg) => /^--(directory|project)\b/.test(arg)))
    return does("unresolved", `where ${call.name} would run`);
  if (subcommand === "pip") return pip({ ...call, args });
  if (isOneOf(subcommand, "run exec")) {
    const { operands, has } = options(args, "--with --python -p --extra --group --package", true);
    const argv = has("-m")
      ? ["python", "-m", ...operands]
      : operands[0]?.endsWith(".py")
        ? ["python", ...operands]
        : operands;
    return [...(has("--with") ? does("install", call.name, "run --with") : []), ...runs(argv)];
  }
  if (isOneOf(subcommand, "publish")) return does("publish", call.name, subcommand);
  if (
    isOneOf(subcommand, "add update require tool self global") ||
    (subcommand === "install" && options(args, "-E --extras --with --only --without").operands.length > 0)
  ) {
    return does("install", call.name, subcommand, args[0]);
  }
  if (subcommand === "venv") return paths("write", options(args, "-p --python").operands);
  const works = subcommand === undefined || isOneOf(subcommand, "install sync lock check show tree list build test");
  return works ? paths("run", ["."]) : does("unknown", call.name, subcommand);
}

const systemPackages: Program = ({ name, args }) =>
  isOneOf(args[0], "list search info show") ? [] : does("install", name, ...args.slice(0, 3));

export function packageManagers(isKnown: (name: string) => boolean): Programs {
  return {
    "npm pnpm yarn bun": (call) => javascript(call, isKnown),
    "npx pnpx bunx uvx": (call) => execute(call, isKnown),
    pip,
    "uv poetry pipenv pdm hatch bundle composer": environment,
    "apt apt-get brew dnf yum apk pacman snap gem pipx conda": systemPackages,
  };
}
