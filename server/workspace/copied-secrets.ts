// The values in the .env files that a project copies into its worktrees. They are masked wherever Muster stores or shows text.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseEnv } from "node:util";
import { decodeText } from "../core/decoding";
import { isSecretName } from "../policy/place";
import { isSecretVariable } from "../policy/secrets";

/** Masking these would garble ordinary output, and hide nothing. */
const COMMONPLACE =
  /^(development|production|testing|staging|localhost|enabled|disabled|default|warning|verbose|[\d.]+|https?:\/\/(localhost|127\.0\.0\.1)(:\d+)?\/?)$/i;

/** The longest first, since one may hold another. `onlyNamed` keeps to the variables that are named like secrets. */
export function copiedSecrets(repo: string, copy: string[], { onlyNamed = false } = {}): string[] {
  const values = copy
    .filter((path) => isSecretName(basename(path)))
    .flatMap((path) => Object.entries(variablesIn(join(repo, path))))
    .filter(([name, value]) =>
      isSecretVariable(name) ? value.length >= 4 : !onlyNamed && value.length >= 6 && !COMMONPLACE.test(value),
    )
    .flatMap(([, value]) => [value, ...(/:\/\/[^:/]*:([^@]{4,})@/.exec(value)?.slice(1) ?? [])]);
  return [...new Set(values)].sort((a, b) => b.length - a.length);
}

function variablesIn(file: string): Record<string, string> {
  try {
    return parseEnv(decodeText(readFileSync(file)).replace(/\r\n/g, "\n")) as Record<string, string>;
  } catch {
    return {};
  }
}
