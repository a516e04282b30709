// Detecting the set-up and checks of one folder of a repository. Its commands run in that folder.
import { posix } from "node:path";
import { type Detected, detectProject } from "./detect";
import { openFolder, type ProjectFiles } from "./detect-folder";
import { node } from "./detect-node";

const LOCKS = [
  "pnpm-lock.yaml",
  "pnpm-workspace.yaml",
  "yarn.lock",
  ".yarnrc.yml",
  "bun.lock",
  "bun.lockb",
  "package-lock.json",
];

export async function detectWithin(files: ProjectFiles, folder: string): Promise<Detected> {
  const [root, own] = [openFolder(files, ""), openFolder(files, `${folder}/`)];
  const hasWorkspaces = root.has("pnpm-workspace.yaml") || /"workspaces"\s*:/.test(await root.text("package.json"));
  // A package of a workspace is installed from the root, by the root's package manager.
  const isMember = hasWorkspaces && own.has("package.json") && !LOCKS.some(own.has);
  const borrowed = isMember ? LOCKS.filter(root.has) : [];
  const fromRoot = (path: string): string => (borrowed.includes(path) ? path : posix.join(folder, path));
  const found = await detectProject({ paths: [...own.paths, ...borrowed], read: (path) => files.read(fromRoot(path)) });
  const install = isMember ? (await node.detect(root))?.setup : null;
  const setup = install ? `cd ${posix.relative(folder, "")} && ${install}` : found.setup;
  return { setup, checks: found.checks, sources: found.sources.map(fromRoot) };
}
