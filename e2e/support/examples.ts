// The examples of docs/library.md, as programs in a folder where the package is installed.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { execa } from "execa";
import { ROOT } from "./world";

/** An example's `// → ` comments are all that it prints. */
export function writeExamples(prefix: string) {
  // A folder of their own, so that the user's own packages are not ones that Muster's code or types could find.
  const folder = join(prefix, "examples");
  mkdirSync(join(folder, "node_modules/@types"), { recursive: true });
  for (const name of ["ai", "zod", "@types/node"])
    symlinkSync(join(ROOT, "node_modules", name), join(folder, "node_modules", name));
  const blocks = readFileSync(join(ROOT, "docs/library.md"), "utf8").matchAll(/^```.*\n([\s\S]*?)^```$/gm);
  return [...blocks].map(([, source], index) => {
    const [typed, file] = ["mts", "mjs"].map((extension) => join(folder, `example-${index + 1}.${extension}`));
    writeFileSync(typed, source);
    writeFileSync(file, transformSync(source, { loader: "ts" }).code);
    return { source, typed, file, prints: [...source.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line).join("\n") };
  });
}

/** What the compiler objects to; empty if nothing. */
export async function typeErrors(prefix: string, files: string[], ...flags: string[]) {
  const args = [join(ROOT, "node_modules/typescript/lib/tsc.js"), "--noEmit", "--strict", "--target", "es2022"];
  const { all } = await execa(process.execPath, [...args, ...flags, ...files], {
    cwd: prefix,
    all: true,
    reject: false,
  });
  return all;
}
