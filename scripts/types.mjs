// The library's .d.ts files. Each is made from its source alone, with no type check, which keeps the build fast.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { root } from "./steps.mjs";

// An import would first scan all of it for its exports.
const ts = createRequire(import.meta.url)("typescript");

const SPECIFIER = /(?<=^(?:import|export|\}).* from ")[^"]+(?=";$)/gm;

export function writeTypes(entries) {
  rmSync(join(root, "dist/types"), { recursive: true, force: true });
  const modules = new Set(entries.map((name) => `library/${name}`));
  for (const module of modules) {
    const fileName = join(root, "server", `${module}.ts`);
    const { outputText, diagnostics } = ts.transpileDeclaration(readFileSync(fileName, "utf8"), {
      fileName,
      reportDiagnostics: true,
    });
    const refuse = (why) => {
      throw new Error(`The library's types reach server/${module}.ts, where ${why}`);
    };
    if (diagnostics.length > 0) refuse(ts.flattenDiagnosticMessageText(diagnostics[0].messageText, "\n"));
    const text = outputText.replace(SPECIFIER, (specifier) => {
      // Packages are bundled, so a user would not have their types.
      if (!specifier.startsWith(".")) refuse(`they need the package ${specifier}.`);
      modules.add(join(dirname(module), specifier));
      return `${specifier}.js`;
    });
    const file = join(root, "dist/types", `${module}.d.ts`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}
