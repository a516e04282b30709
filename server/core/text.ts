// Small wordings that the server, the report and the screen share.

import { withAttachmentsNamed } from "./model/attachment";

export function short(commit: string): string {
  return commit.slice(0, 7);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first line, cut to `length` characters. */
export function headline(text: string, length = 100): string {
  const line = [...withAttachmentsNamed(text.trim().split(/\r?\n/, 1)[0] ?? "")];
  return line.length > length ? `${line.slice(0, length - 1).join("")}…` : line.join("");
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROLS = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;

/** Text without terminal escapes or control characters, safe to print in a terminal. */
export function plain(text: string): string {
  return text.replace(CONTROLS, "");
}

/** One word for a POSIX shell. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function formatDuration(ms: number): string {
  const seconds = Math.max(0, ms) / 1000;
  if (seconds < 10) return `${Number(seconds.toFixed(1))}s`;
  if (seconds < 60) return `${Math.floor(seconds)}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${Math.floor(seconds % 60)}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Git writes the odd characters of a name as C does; this gives the real name. */
export function unquoted(name: string): string {
  const decoded = (octal: string) =>
    new TextDecoder().decode(Uint8Array.from(octal.slice(1).split("\\"), (byte) => Number.parseInt(byte, 8)));
  return name.replace(/(?:\\[0-7]{3})+|\\(.)/g, (all, letter?: string) =>
    letter ? (ESCAPES[letter] ?? letter) : decoded(all),
  );
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
