// Package managers. Installing what the project already declares is ordinary; a new package is the owner's choice.
import { jobsOf, packageScripts, task, tool } from "./tasks";
import {
  adds,
  type Catalog,
  detailed,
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
const LOOKS = "ls list ll why explain outdated view info show search root bin prefix help query fund pm";
const ACCOUNT = "publish unpublish deprecate dist-tag owner access login logout adduser token npm";
const UNFAMILIAR = "link unlink cache store config set init create version edit explore self-update env patch global";

const INSTALLS = "add install i in ins inst insta instal isntall";
const ON_INSTALL = ["preinstall", "install", "postinstall", "prepare"];
/** Well-known tools whose package has another name than their program. */
const PROGRAM_OF = new Map([
  ["@biomejs/biome", "biome"],
  ["@playwright/test", "playwright"],
  ["@tailwindcss/cli", "tailwindcss"],
  ["markdownlint-cli", "markdownlint"],
  ["dependency-cruiser", "depcruise"],
  ["typescript", "tsc"],
]);

function declared({ name }: Invocation): Use[] {
  return [...paths("run", ["."]), ...does("declared", name)];
}

/** Runs a package's program, which is fetched first if the project does not have it. */
function execute(call: Invocation, catalog: Catalog): Use[] {
  const { operands, has, values } = options(call.args, "-p -c --package --call --from --with --registry", true);
  const [spec, ...args] = operands;
  if (has("-c --call --shell-mode")) return does("unresolved", `what ${call.name} would run`);
  if (spec === undefined) return [];
  const programOf = (text: string): string => {
    const name = text.replace(/(?<=.)@[\w.^~-]+$/, "");
    return PROGRAM_OF.get(name) ?? name;
  };
  const name = programOf(spec);
  const foreign = [...values("-p --package --from --with"), spec].find((each) => !catalog.isTool(programOf(each)));
  if (foreign === undefined && !has("--registry")) return runs([name, ...args]);
  if (operands.length === call.args.length && call.exists(`node_modules/.bin/${spec}`)) return runs(operands);
  const isBare = operands.length === call.args.length && !/.@/.test(spec) && !isOneOf(call.name, "uvx pnpx");
  // In a sandbox, running a package gives it no more than adding it would.
  const isNamed = call.place.sandbox && foreign === spec && !has("--registry") && /^(@[\w.-]+\/)?\w[\w.-]*$/.test(name);
  const detail = { ...(isBare && { mayWorkOffline: true as const }), ...(isNamed && { packages: [name] }) };
  return [
    ...detailed(detail, does("install", call.name, foreign ?? spec)),
    ...(catalog.has(name) ? runs([name, ...args]) : []),
  ];
}

/** A script is judged by its name, and by what it and its `pre` and `post` scripts run where they exist. */
function runScript(name: string, call: Invocation): Use[] {
  const args = call.args.filter((arg) => arg !== "--");
  return [...task([name], call), ...packageScripts([`pre${name}`, name, `post${name}`], name, args)];
}

function javascript(call: Invocation, catalog: Catalog): Use[] {
  const valued = `${FOLDER_FLAGS} --workspace --filter -F --loglevel${call.name === "npm" ? " -w" : ""}`;
  const leading = options(call.args, valued, true);
  const own = call.args.includes("--") ? call.args.slice(0, call.args.indexOf("--")) : call.args;
  const { operands, has, values } = options(own, `${valued} --omit --include --registry`);
  const [subcommand = call.name === "yarn" && !options(own).has("-v -h --help") ? "install" : "help", first] = operands;
  const rest = { ...call, args: leading.operands.slice(1) };

  const uses = (): Use[] => {
    if (isOneOf(subcommand, ACCOUNT)) return does("publish", call.name, subcommand);
    if (isOneOf(subcommand, "exec x dlx")) return execute(rest, catalog);
    if (subcommand === "workspace") return runs([call.name, ...rest.args.slice(1)]);
    if (subcommand === "workspaces")
      return runs([call.name, ...options(rest.args.slice(first === "foreach" ? 1 : 0), "", true).operands]);
    if (subcommand === "pack") return tool(rest);
    if (isOneOf(subcommand, LOOKS) || (subcommand === "audit" && !first)) return [];
    if (isOneOf(subcommand, "config pkg") && isOneOf(first, "get list ls"))
      return /auth|token/i.test(operands[2] ?? "") ? does("credentials", "npm's token") : [];
    const isGlobal = has("-g --global --location --registry") || subcommand === "global";
    if (isGlobal || isOneOf(subcommand, "update up upgrade audit"))
      return does("install", call.name, ...operands.slice(0, 4));
    if (isOneOf(subcommand, INSTALLS) && first) return adds(call, subcommand, operands.slice(1));
    if (isOneOf(subcommand, `${INSTALLS} ci rebuild prune`)) return [...declared(call), ...packageScripts(ON_INSTALL)];
    if (isOneOf(subcommand, "uninstall remove rm dedupe pkg") || (subcommand === "init" && !first))
      return paths("write", ["."]);
    const isRun = isOneOf(subcommand, "run run-script");
    if (isRun && first === undefined) return [];
    if (isRun && first) {
      const args = rest.args.slice(rest.args.indexOf(first) + 1);
      const isFile = call.name === "bun" && /\.[cm]?[jt]sx?$/.test(first);
      // npm keeps the flags before `--` for itself.
      const passed = call.name === "npm" ? [...operands.slice(2), ...call.args.slice(own.length)] : args;
      return isFile ? runs(["node", first, ...args]) : runScript(first, { ...call, args: passed });
    }
    if (isOneOf(subcommand, "test t start build"))
      return runScript(
        subcommand === "t" ? "test" : subcommand,
        call.name === "npm" ? { ...call, args: [...operands.slice(1), ...call.args.slice(own.length)] } : rest,
      );
    if (call.name === "npm" || isOneOf(subcommand, UNFAMILIAR)) return does("unknown", call.name, subcommand);
    // The others run a script, a package's program or a file by its bare name.
    if (call.name === "bun" && (has("-e -p --eval") || /\.\w+$/.test(subcommand))) return runs(["node", ...call.args]);
    return [
      ...runScript(subcommand, rest),
      ...(catalog.has(subcommand) ? runs(leading.operands) : task(jobsOf(rest.args), rest)),
    ];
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
  if (subcommand !== "install" || !isContained || !isPlain) return does("install", "pip", ...operands.slice(0, 4));
  return isDeclared ? declared(call) : adds(call, subcommand, sources);
}

/** uv, Poetry, Bundler and the like. */
function environment(call: Invocation): Use[] {
  const [subcommand, ...args] = options(call.args, "", true).operands;
  if (call.args.some((arg) => /^--(directory|project)\b/.test(arg)))
    return does("unresolved", `where ${call.name} would run`);
  if (subcommand === "pip") return pip({ ...call, args });
  if (isOneOf(subcommand, "run exec")) {
    const { operands, has } = options(args, "--with --python -p --extra --group --package", true);
    const [first = ""] = operands;
    // These tools also run scripts of the project by name.
    if (/^(test|lint|check|fmt|format|cov|docs|build|dev|start)(:|$)/.test(first)) return task([first], call);
    const argv = has("-m")
      ? ["python", "-m", ...operands]
      : operands[0]?.endsWith(".py")
        ? ["python", ...operands]
        : operands;
    return [...(has("--with") ? does("install", call.name, "run --with") : []), ...runs(argv)];
  }
  if (isOneOf(subcommand, "publish")) return does("publish", call.name, subcommand);
  if (subcommand === "add") return adds(call, subcommand, options(args, "--group").operands);
  if (
    isOneOf(subcommand, "update require tool self global") ||
    (subcommand === "install" && options(args, "-E --extras --with --only --without").operands.length > 0)
  ) {
    return does("install", call.name, subcommand, args[0]);
  }
  if (subcommand === "venv") return paths("write", options(args, "-p --python").operands);
  const works =
    subcommand === undefined ||
    isOneOf(subcommand, "install sync lock check show tree list build test lint validate dump-autoload outdated");
  return works ? declared(call) : does("unknown", call.name, subcommand);
}

const CHANGES_PACKAGES =
  /^(-[iSRUe]\w*|(re|un)?install|i|add|create|upgrade|update|remove|rm|purge|autoremove|inject|link|tap|use|global|default|services|enable|prepare)$/;

const systemPackages: Program = ({ name, args }) => {
  if (isOneOf(args[0], "list ls search info show current")) return [];
  const uses = does(args[0] === "push" ? "publish" : "install", name, ...args.slice(0, 3));
  const changes = name !== "nvm" && args.slice(0, 3).some((arg) => CHANGES_PACKAGES.test(arg));
  return changes || args[0] === "install" ? uses : detailed({ mayWorkOffline: true }, uses);
};

export function packageManagers(catalog: Catalog): Programs {
  return {
    "npm pnpm yarn bun": (call) => javascript(call, catalog),
    "npx pnpx bunx uvx": (call) => execute(call, catalog),
    corepack: (call) => (isOneOf(call.args[0], "npm pnpm yarn") ? runs(call.args) : systemPackages(call)),
    pip,
    "conda mamba micromamba mise": (call) => {
      if (!isOneOf(call.args[0], "run exec")) return systemPackages(call);
      const { operands, values } = options(call.args.slice(1), "-n -p --name --prefix --cwd", true);
      return within(values("--cwd"), runs(operands));
    },
    "uv poetry pipenv pdm hatch bundle composer": environment,
    "apt apt-get dpkg rpm brew port dnf yum zypper apk pacman snap flatpak nix-env gem pipx rustup cpan cpanm luarocks opam asdf nvm volta pyenv easy_install":
      systemPackages,
  };
}
