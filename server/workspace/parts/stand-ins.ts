// The stand-ins by which a command's shell, and the scripts that it starts, come to the relay in place of a part's program.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { CallPart } from "../../core/model/call";
import { shellQuote } from "../../core/text";
import { plainWords } from "../../policy/part-matching";
import { installed } from "../../system/install";

/**
 * Writes a program to `bin` for each name, and gives shell code that puts it on PATH and defines a function for each too. A
 * function also stands in for a builtin or a path, and still does once a script has put a folder of its own first on PATH.
 */
export function writeStandIns(folder: string, bin: string, parts: CallPart[]): string {
  mkdirSync(bin, { recursive: true });
  // A part may be bash itself, whose stand-in `env` would start for ever.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((each) => /^\/\S*$/.test(each));
  const bash = folders.map((each) => join(each, "bash")).find(existsSync) ?? "/bin/bash";
  const names = new Set(parts.map(({ argv: [name = ""] }) => name));
  const functions = [...names].map((name) => {
    const word = shellQuote(name);
    const starts = parts
      .filter(({ argv }) => argv[0] === name)
      .map((part) => `${shellQuote(plainWords(part).join(" "))}*`);
    const real = `"$(PATH=\${PATH//${shellQuote(`${bin}:`)}/}; type -P ${word})"`;
    const relay = [process.execPath, installed("dist/relay.cjs"), folder].map(shellQuote).join(" ");
    const choice = (matched: string, other: string): string =>
      `case "$*" in ${starts.join("|")}) ${matched}${relay} ${real} ${word} "$@";; *) ${other} "$@";; esac`;
    if (!name.includes("/"))
      writeFileSync(join(bin, name), `#!${bash}\n${choice("exec ", `exec ${real}`)}\n`, { mode: 0o755 });
    if (!/^[\w./+:@-]+$/.test(name)) return "";
    return `function ${name} { ${choice("", `command ${word}`)}; }; ${/^[\w-]+$/.test(name) ? `export -f ${name}; ` : ""}`;
  });
  return `PATH=${shellQuote(bin)}:$PATH; ${functions.join("")}`;
}

/** A part's own children must not find them again. */
export function withoutStandIns(env: Record<string, string>, bin: string): Record<string, string> {
  const kept = Object.entries(env).filter(
    ([name, value]) => !name.startsWith("BASH_FUNC_") || !value.includes("relay.cjs"),
  );
  return { ...Object.fromEntries(kept), PATH: env.PATH?.replaceAll(`${bin}:`, "") ?? "" };
}
