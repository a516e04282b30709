// Finding the Gemini CLI on PATH, as the JavaScript that its npm package ships.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Problem } from "../../core/errors";

export const INSTALL = "npm install -g @google/gemini-cli";
/** Its start script has a few kilobytes. */
const MAX_SCRIPT_BYTES = 1_000_000;

/** `script` is what PATH leads to, and `main` the module that the script runs. */
export function locateGemini(): { script: string; main: string; version: string | null } {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => folder.startsWith("/"))
    .map((folder) => join(folder, "gemini"))
    .find(existsSync);
  if (!found) throw new Problem("The agent program gemini is missing from PATH.", `Install it: ${INSTALL}`);
  const script = realpathSync(found);
  const stats = statSync(script);
  const source = stats.isFile() && stats.size < MAX_SCRIPT_BYTES ? readFileSync(script, "utf8") : "";
  const main = /import\("(\.\/gemini-\w+\.js)"\)/.exec(source)?.[1];
  if (!main)
    throw new Problem(
      `Muster cannot load its gate into ${found}, which is not the script of Gemini CLI's npm package.`,
      `Install that, and put its folder on PATH before any shim: ${INSTALL}`,
    );
  const manifest = join(script, "../../package.json");
  const version = existsSync(manifest) ? String(JSON.parse(readFileSync(manifest, "utf8")).version) : null;
  return { script, main: join(dirname(script), main), version };
}
