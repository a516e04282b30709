// Reads a package.json, and says where a broken one is broken.
import { Problem } from "../../../core/errors";
import type { Folder } from "./folder";

export type Manifest = Record<string, unknown>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export async function readManifest(folder: Folder, path: string): Promise<Manifest> {
  const text = await folder.text(path);
  const file = folder.prefix + path;
  const fix = `Correct ${file} and commit it: a run starts from the last commit.`;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const at = faultOffset(text);
    const line = text.slice(0, at).split("\n").length;
    const cause = at < text.length ? `${JSON.stringify(text[at])} is not expected there` : "the file ends too early";
    throw new Problem(`${file}, line ${line}, is not valid JSON: ${cause}.`, fix);
  }
  if (!isRecord(value)) throw new Problem(`${file}, line 1, must hold a JSON object.`, fix);
  return value;
}

/** Node gives no position for some faults, so this finds the longest start of the text that is merely unfinished. */
function faultOffset(text: string): number {
  let [good, bad] = [0, text.length + 1];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (couldContinue(text.slice(0, middle))) good = middle;
    else bad = middle;
  }
  return good;
}

function couldContinue(start: string): boolean {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    return position ? Number(position) >= start.length : String(error).includes("end of JSON input");
  }
}
