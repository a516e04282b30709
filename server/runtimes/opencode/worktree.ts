// As it starts, OpenCode adds `$schema` to a repository's settings and installs a package in `.opencode`.
// Neither may end up in a claim.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SETTINGS = ["opencode.json", "opencode.jsonc"];
const INSTALL = [".gitignore", "package.json", "package-lock.json"];

/** Gives the function that undoes those changes, in `folder` and above it up to the top of the worktree. */
export function rememberSettings(folder: string): () => void {
  const folders = upToTop(folder);
  const names = [...SETTINGS, ...[...SETTINGS, ...INSTALL].map((name) => join(".opencode", name))];
  const files = folders.flatMap((each) => names.map((name) => join(each, name)));
  const before = files.map((file) => ({ file, content: contentOf(file) }));
  const installs = folders.map((each) => join(each, ".opencode/node_modules")).filter((path) => !existsSync(path));
  return () => {
    for (const { file, content } of before.filter(({ file, content }) => contentOf(file) !== content))
      if (content === null) rmSync(file);
      else writeFileSync(file, content);
    for (const path of installs.filter(existsSync)) writeFileSync(join(path, ".gitignore"), "*\n");
  };
}

const contentOf = (file: string): string | null => (existsSync(file) ? readFileSync(file, "utf8") : null);

function upToTop(folder: string): string[] {
  const isTop = existsSync(join(folder, ".git")) || dirname(folder) === folder;
  return isTop ? [folder] : [folder, ...upToTop(dirname(folder))];
}
