// Proposes a set-up and checks for a repository that has no project file, from the files of its base commit.
import {
  type DetectedCheck,
  type Detector,
  FOREIGN,
  type Found,
  openFolder,
  type ProjectFiles,
  shellWord,
} from "./detect-folder";
import { node } from "./detect-node";
import { python } from "./detect-python";
import { cargo, go, make } from "./detect-toolchains";

export type Detected = { setup: string | null; checks: DetectedCheck[]; sources: string[] };

/** Enough for `web/` and `services/api/`; a manifest deeper than that is rarely a project of its own. */
const MAX_DEPTH = 2;

export async function detectProject(files: ProjectFiles): Promise<Detected> {
  const parts = (await Promise.all([node, python, cargo, go].map((detector) => partsOf(detector, files)))).flat();
  if (!parts.some(hasTests)) parts.push(...(await partsOf(make, files, 0)));
  parts.sort((a, b) => Number(a.prefix !== "") - Number(b.prefix !== ""));

  const setups = parts.flatMap(({ prefix, setup }) => (setup ? [prefix ? `(${within(prefix, setup)})` : setup] : []));
  return {
    setup: setups.join(" && ") || null,
    checks: namedChecks(parts),
    sources: [...new Set(parts.flatMap(({ prefix, sources }) => sources.map((path) => prefix + path)))],
  };
}

type Part = Found & { prefix: string };

function hasTests(part: Found): boolean {
  return part.checks.some(({ name }) => name === "test");
}

/** A root that has tests speaks for the whole repository; otherwise the projects in its folders count too. */
async function partsOf(detector: Detector, files: ProjectFiles, depth = MAX_DEPTH): Promise<Part[]> {
  const parts: Part[] = [];
  for (const prefix of ["", ...projectFolders(detector, files.paths, depth)]) {
    if (parts.some((part) => prefix.startsWith(part.prefix) && hasTests(part))) continue;
    const found = await detector.detect(openFolder(files, prefix));
    if (found && (prefix === "" || found.checks.length > 0)) parts.push({ ...found, prefix });
  }
  return parts;
}

function projectFolders({ manifests }: Detector, paths: string[], depth: number): string[] {
  const folders = paths.flatMap((path) => {
    const names = path.split("/");
    const file = names.pop() ?? "";
    const counts = manifests.includes(file) && names.length > 0 && names.length <= depth;
    return counts && !FOREIGN.test(path) && !/(^|\/)tests?\//.test(path) ? [`${names.join("/")}/`] : [];
  });
  return [...new Set(folders)].sort();
}

function within(prefix: string, command: string): string {
  const folder = prefix.slice(0, -1);
  return prefix ? `cd ${shellWord(folder.startsWith("-") ? `./${folder}` : folder)} && ${command}` : command;
}

/** Tests come first. A name that is taken gains its folder or its tool. */
function namedChecks(parts: Part[]): DetectedCheck[] {
  const named = new Map<string, string>();
  for (const { prefix, tool, checks } of parts) {
    const label = prefix.slice(0, -1).replaceAll("/", "-").slice(0, 50) || tool;
    for (const { name, command } of checks) {
      const free = [name, `${name}-${label}`].find((candidate) => !named.has(candidate));
      named.set(free ?? `${name}-${label}-${named.size}`, within(prefix, command));
    }
  }
  const checks = [...named].map(([name, command]) => ({ name, command }));
  return checks.sort((a, b) => Number(b.name.startsWith("test")) - Number(a.name.startsWith("test")));
}
