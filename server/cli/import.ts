// `muster import`: converts another tool's file, and prints or writes the result.
import { resolve } from "node:path";
import { importFile } from "../config/import/convert";
import { toYaml } from "../config/import/converted";
import { writeImport } from "../config/import/write";
import { plain } from "../core/text";
import { git } from "../workspace/git";

export type ImportFlags = { write?: boolean; json?: boolean };

export async function importCommand(file: string, flags: ImportFlags): Promise<void> {
  const top = await git(process.cwd(), ["rev-parse", "--show-toplevel"]).catch(() => "");
  const home = top.replace(/\n$/, "") || process.cwd();
  const imported = await importFile(resolve(file), home);
  const { kind, value, files } = imported;
  const result = flags.write ? await writeImport(imported, home) : undefined;
  const warnings = [...imported.warnings, ...(result?.warnings ?? [])];
  if (flags.json) return console.log(JSON.stringify({ kind, value, warnings, written: result?.written }));

  const [only, ...more] = Object.values(files);
  if (!result) console.log(plain(only && more.length === 0 ? only : toYaml(value)).trimEnd());
  for (const warning of warnings) console.error(plain(`warning: ${warning}`));
  if (!result) console.error("Nothing was written. Add --write to put this under .muster/.");
  else console.log(plain(result.written.map((path) => `Wrote ${path}`).join("\n")) || "There is nothing new to write.");
}
