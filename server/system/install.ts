// Where the files that ship with Muster are, whether this code runs from the bundle or from source.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function packageRoot(dir: string): string {
  return existsSync(join(dir, "package.json")) || dirname(dir) === dir ? dir : packageRoot(dirname(dir));
}

const root = packageRoot(dirname(fileURLToPath(import.meta.url)));

export function installed(...path: string[]): string {
  return join(root, ...path);
}

export const VERSION: string = JSON.parse(readFileSync(installed("package.json"), "utf8")).version;
