// Finds what is known of a program by its name. One that is not here is unknown, and so asks.
import { basename } from "node:path";
import { isKnown } from "../effect";
import { GIT } from "./git";
import { OUTSIDE, unknownProgram } from "./outside";
import { packageManagers } from "./packages";
import { READERS } from "./readers";
import { RUNNERS, runFile } from "./runners";
import { TOOLS } from "./tools";
import { does, type Invocation, type Program, type Programs, paths, type Use } from "./use";
import { WRITERS } from "./writers";

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;

function byName(...groups: Programs[]): Map<string, Program> {
  const entries = groups.flatMap((group) => Object.entries(group));
  return new Map(entries.flatMap(([names, program]) => names.split(" ").map((name) => [name, program])));
}

/** The programs that `npx` and the like may start without asking, even where they would be fetched. */
const PACKAGED = new Set([...byName(TOOLS).keys(), "tsx", "ts-node", "cross-env", "rimraf", "node"]);

const PROGRAMS = byName(
  READERS,
  WRITERS,
  GIT,
  TOOLS,
  RUNNERS,
  OUTSIDE,
  packageManagers((name) => PACKAGED.has(name)),
);

export function usesOf(call: Invocation): Use[] {
  if (!isKnown(basename(call.name))) return does("unresolved", "which program this would start");
  const name = basename(call.name).replace(/^(python|pip)[\d.]+$/, "$1");
  const program = PROGRAMS.get(name);
  const isByPath = call.name.includes("/") && !SYSTEM_FOLDER.test(call.name);
  if (!isByPath) {
    const asksVersion = call.args.length === 1 && call.args[0] === "--version" && !name.startsWith("muster");
    return asksVersion && program ? [] : (program ?? unknownProgram)({ ...call, name });
  }
  // The folder decides, not the file: an environment's `python` is a link to the system's.
  const folder = call.name.slice(0, call.name.lastIndexOf("/") + 1);
  const isInstalled = /(^|\/)\.?bin\/$/.test(folder) || /^(gradlew|mvnw|muster)$/.test(name);
  if (!program || !isInstalled) return runFile(call.name, call);
  return [...paths("run", [folder]), ...program(name === "python" || name === "pip" ? call : { ...call, name })];
}
