// Finds what is known of a program by its name.
import { basename } from "node:path";
import { isKnown } from "../effect";
import { EDITORS } from "./editors";
import { GIT } from "./git";
import { OUTSIDE } from "./outside";
import { packageManagers } from "./packages";
import { READERS } from "./readers";
import { runFile, runners, runShellFile } from "./runners";
import { SYSTEMS } from "./systems";
import { THROWAWAYS } from "./throwaway";
import { TOOLS } from "./tools";
import { unknownProgram } from "./unknown";
import { type Catalog, does, type Invocation, isOneOf, type Program, type Programs, paths, type Use } from "./use";
import { WRAPPERS } from "./wrappers";
import { WRITERS } from "./writers";

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;

function byName(...groups: Programs[]): Map<string, Program> {
  const entries = groups.flatMap((group) => Object.entries(group));
  return new Map(entries.flatMap(([names, program]) => names.split(" ").map((name) => [name, program])));
}

const DEV_TOOLS = byName(TOOLS);

const catalog: Catalog = {
  has: (name) => PROGRAMS.has(name),
  isTool: (name) => DEV_TOOLS.has(name) || isOneOf(name, "tsx ts-node vite-node cross-env concurrently rimraf node"),
  isWrappable: (name) =>
    isOneOf(
      name,
      "git npm npx pnpm yarn bun node python python3 pip uv cargo make pytest sh bash rm cat curl sudo muster",
    ),
};

const PROGRAMS: Map<string, Program> = byName(
  READERS,
  EDITORS,
  WRITERS,
  GIT,
  TOOLS,
  WRAPPERS,
  OUTSIDE,
  SYSTEMS,
  THROWAWAYS,
  runners(catalog),
  packageManagers(catalog),
);

export function usesOf(call: Invocation): Use[] {
  if (!isKnown(basename(call.name))) return does("unresolved", "which program this would start");
  const name = basename(call.name).replace(/^(python|pypy|pip)[\d.]+$|^(mkfs)\.\w+$/, "$1$2");
  const program = PROGRAMS.get(name);
  const isByPath = call.name.includes("/") && !SYSTEM_FOLDER.test(call.name);
  if (!isByPath) {
    const asksVersion = call.args.length === 1 && call.args[0] === "--version" && !name.startsWith("muster");
    if (program) return asksVersion ? [] : program({ ...call, name });
    const installed = `node_modules/.bin/${name}`;
    return call.exists(installed) ? runFile(installed, call) : unknownProgram({ ...call, name }, catalog);
  }
  // The folder decides, not the file: an environment's `python` is a link to the system's.
  const folder = call.name.slice(0, call.name.lastIndexOf("/") + 1);
  const isInstalled = /(^|\/)\.?bin\/$/.test(folder) || /^(gradlew|mvnw|muster)$/.test(name);
  if (!program || !isInstalled) return runShellFile(call.name, call);
  return [...paths("run", [folder]), ...program(name === "python" || name === "pip" ? call : { ...call, name })];
}
