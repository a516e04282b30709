// Reads a package.json, and says where a broken one is broken.
import { type ParseError, parse } from "jsonc-parser";
import { Problem } from "../../../core/errors";
import type { Folder } from "./folder";

export type PackageJson = Record<string, unknown>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export async function readManifest(folder: Folder, path: string): Promise<PackageJson> {
  const text = await folder.text(path);
  const file = folder.prefix + path;
  const fix = `Correct ${file} and commit it: a run starts from the last commit.`;
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { disallowComments: true });
  if (errors[0]) {
    const at = errors[0].offset;
    const line = text.slice(0, at).split("\n").length;
    const cause = at < text.length ? `${JSON.stringify(text[at])} is not expected there` : "the file ends too early";
    throw new Problem(`${file}, line ${line}, is not valid JSON: ${cause}.`, fix);
  }
  if (!isRecord(value)) throw new Problem(`${file}, line 1, must hold a JSON object.`, fix);
  return value;
}
