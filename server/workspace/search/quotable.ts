// Reading a worktree's file as a search may quote it. Every result's text comes through here, whoever found it.
import { constants } from "node:fs";
import { open, realpath } from "node:fs/promises";
import { join } from "node:path";
import { mask } from "../../policy/secrets";

/** Nobody writes a longer file, or a file of longer lines, by hand. */
const MAX_BYTES = 1_000_000;
const MAX_MEAN_LINE = 400;

const GENERATED_MARK = /^\W*(@generated\b|code generated .*do not edit)/im;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|swift|rb|php|cs|c|cc|cpp|h|scala|dart)$/;

/** Its lines with secrets masked; none for a link, or a file that is binary, minified or generated. `root` is a real path. */
export async function quotableLines(root: string, path: string, secrets: string[]): Promise<string[]> {
  const text = await readOwn(join(root, path)).catch(() => "");
  const isMinified = text.length > 2000 && text.length / text.split("\n").length > MAX_MEAN_LINE;
  if (!text || isMinified || text.includes("\0") || GENERATED_MARK.test(text.slice(0, 500))) return [];
  const known = secrets.reduce((now, secret) => now.replaceAll(secret, (all) => all.replace(/\S/g, "•")), text);
  return (CODE.test(path) ? maskCode(known) : mask(known)).split(/\r?\n/);
}

async function readOwn(file: string): Promise<string> {
  if ((await realpath(file)) !== file) return "";
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    return stats.isFile() && stats.size <= MAX_BYTES ? await handle.readFile("utf8") : "";
  } finally {
    await handle.close();
  }
}

/** `token = readToken()` has the shape of a secret, but is what the agent looks for. */
function maskCode(text: string): string {
  return mask(text).replace(/(?<=[=:] ?)•+(?=[(,;)[])/g, (hidden, at: number) => {
    const value = text.slice(at, at + hidden.length);
    const line = text.slice(text.lastIndexOf("\n", at) + 1, at);
    return /^[A-Za-z_][A-Za-z_.]*$/.test(value) && !/["'`#]|\/[/*]|^\s*\*/.test(line) ? value : hidden;
  });
}
