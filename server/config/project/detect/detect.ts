// Proposes a set-up and checks for a repository that has no project file, from the files of its base commit.
import { posix } from "node:path";
import { LIMITS } from "../../../core/limits";
import type { Suite } from "../../../core/model/project";
import { missingProgram } from "../../../workspace/toolchains";
import {
  type DetectedCheck,
  type Detection,
  type Detector,
  FOREIGN,
  hasTests,
  openFolder,
  type ProjectFiles,
  shellWord,
} from "./folder";
import { gradle, maven } from "./jvm";
import { node } from "./node";
import { composer } from "./php";
import { python } from "./python";
import { ruby } from "./ruby";
import { suitesIn } from "./suites";
import { cargo, dotnet, go, make } from "./toolchains";

export type Detected = { setup: string | null; checks: DetectedCheck[]; sources: string[]; suites: Suite[] };

const DETECTORS = [node, python, cargo, go, composer, ruby, maven, gradle, dotnet];

/** Enough for `web/` and `services/api/`; a manifest deeper than that is rarely a project of its own. */
const MAX_DEPTH = 2;
/** Beside tests that are run already, a project in one of these folders is no part of the usual suite. */
const ASIDE =
  /(^|\/)(e2e|integration|bench(marks?|es)?|fuzz|playgrounds?|sandbox|website|site|www|template|starter|boilerplate|example)([-_]\w+)?\//;

type Part = Detection & { prefix: string; detector: Detector };

/** The commands run in the folder `start`. Sources, suites and `paths` are from the repository's root. */
export async function detectProject(files: ProjectFiles, start = ""): Promise<Detected> {
  const top = start && `${start}/`;
  const found = (await Promise.all(DETECTORS.map((detector) => partsOf(detector, files, top)))).flat();
  if (!found.some(hasTests)) found.push(...(await partsOf(make, files, top)));
  const parts = needed(found, top).sort((a, b) => Number(a.prefix !== top) - Number(b.prefix !== top));

  const checks = namedChecks(parts, top);
  const setups = new Map(
    parts.flatMap(({ prefix, setup, setupIn = prefix }) => (setup ? [[within(top, setupIn, setup), setupIn]] : [])),
  );
  const isAlone = (at: string): boolean => at === top || (setups.size === 1 && top.startsWith(at));
  const testOf = (path: string, language: string): string | null =>
    checks.findLast(
      ({ name, part }) =>
        name.startsWith("test") && part.detector.language === language && path.startsWith(part.prefix),
    )?.name ?? null;
  return {
    setup: [...setups].map(([command, at]) => (isAlone(at) ? command : `(${command})`)).join(" && ") || null,
    checks: checks.map(({ part: _, ...check }) => check),
    sources: [...new Set(parts.flatMap(({ prefix, sources }) => sources.map((path) => posix.join(prefix, path))))],
    suites: suitesIn(files.paths, top, testOf),
  };
}

/** A project in a folder counts unless the tests of one above it take it in. */
async function partsOf(detector: Detector, files: ProjectFiles, top: string): Promise<Part[]> {
  const parts: Part[] = [];
  for (const prefix of [top, ...projectFolders(detector, files.paths, top)]) {
    const folder = openFolder(files, prefix);
    const outer = parts.findLast((part) => prefix.startsWith(part.prefix) && hasTests(part));
    if (outer) {
      if (ASIDE.test(prefix.slice(top.length))) continue;
      if (!(await detector.standsApart?.(folder, openFolder(files, outer.prefix)))) continue;
    }
    const found = await detector.detect(folder, prefix === top);
    const checks = found?.checks.filter(({ name }) => !outer || name === "test") ?? [];
    if (found && (prefix === top || checks.length > 0)) parts.push({ ...found, checks, prefix, detector });
  }
  return parts;
}

function projectFolders({ manifest, depth = MAX_DEPTH }: Detector, paths: string[], top: string): string[] {
  const manifests = paths.filter(
    (path) => path.startsWith(top) && manifest.test(path.slice(path.lastIndexOf("/") + 1)),
  );
  const folders = manifests.flatMap((full) => {
    const path = full.slice(top.length);
    const names = path.split("/").slice(0, -1);
    const counts = names.length > 0 && names.length <= depth;
    return counts && !FOREIGN.test(path) && !/(^|\/)tests?\//.test(path) ? [`${top}${names.join("/")}/`] : [];
  });
  return [...new Set(folders)].sort();
}

/** A program that this machine lacks stops a launch only if the run cannot do without it. */
function needed(parts: Part[], top: string): Part[] {
  const lacks = ({ setup, checks }: Part): boolean =>
    [setup ?? "", ...checks.map(({ command }) => command)].some((command) => missingProgram(command));
  const canTest = parts.some((part) => hasTests(part) && !lacks(part));
  return parts.flatMap((part): Part[] => {
    if (!lacks(part)) return [part];
    if (part.checks.length === 0) return [];
    const names = part.prefix === top ? part.detector.files?.map((name) => `**/${name}`) : [""];
    if (!names || !canTest) return [part];
    const setup = part.setup ? `(${within(part.prefix, part.setupIn ?? part.prefix, part.setup)}) && ` : "";
    const paths = names.map((name) => `/${part.prefix.replace(/[*?[\]{}()!+@]/g, "\\$&")}${name}`);
    const checks = part.checks.map((check) => ({ ...check, command: setup + check.command, paths }));
    return [{ ...part, setup: null, checks }];
  });
}

function within(from: string, to: string, command: string): string {
  const folder = posix.relative(`/${from}`, `/${to}`);
  return folder ? `cd ${shellWord(folder.startsWith("-") ? `./${folder}` : folder)} && ${command}` : command;
}

/** Tests come first. A name that is taken gains its folder or its tool. */
function namedChecks(parts: Part[], top: string): (DetectedCheck & { part: Part })[] {
  const named = new Map<string, DetectedCheck & { part: Part }>();
  for (const part of parts) {
    const label = part.prefix.slice(top.length, -1).replaceAll("/", "-").slice(0, 50) || part.tool;
    for (const check of part.checks) {
      const free = [check.name, `${check.name}-${label}`].find((candidate) => !named.has(candidate));
      const name = free ?? `${check.name}-${label}-${named.size}`;
      const junit = check.junit && { junit: part.prefix.slice(top.length) + check.junit };
      named.set(name, { ...check, ...junit, name, command: within(top, part.prefix, check.command), part });
    }
  }
  return [...named.values()]
    .sort((a, b) => Number(b.name.startsWith("test")) - Number(a.name.startsWith("test")))
    .slice(0, LIMITS.list);
}
