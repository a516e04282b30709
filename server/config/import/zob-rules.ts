// zob-harness's damage-control rules, as a project's policy.
import { Rules } from "../../core/model/rules";
import { type Converted, withoutEmpty } from "./converted";
import type { ImportedValue, ImportReader } from "./entry";
import { commandsInRegex } from "./regex-commands";

const PATHS = { zeroAccessPaths: "no-access", readOnlyPaths: "read-only", noDeletePaths: "no-delete" };

export const RULE_KEYS = [...Object.keys(PATHS), "bashToolPatterns"];

export function zobRules(root: ImportedValue, reading: ImportReader): Converted {
  const paths = Object.entries(PATHS).map(([key, ban]) => [ban, root.get(key).items().flatMap(pathIn)]);
  const bound = ["zeroAccessPaths", "readOnlyPaths"].filter((key) => root.get(key).items().length > 0);
  if (bound.length > 0)
    reading.warn(
      `${bound.map((key) => `\`${key}\``).join(" and ")} bound only an agent's own calls. Muster's sandbox also binds the programs that it starts, so move a path that tests, builds or installs use to \`no-open\` or \`no-edit\`.`,
    );
  const found = { ask: new Set<string>(), deny: new Set<string>() };
  for (const rule of root.get("bashToolPatterns").items()) {
    const isPlain = typeof rule.peek === "string";
    const entry = isPlain ? rule : rule.get("pattern");
    const source = entry.required();
    const { commands, lost } = commandsInRegex(source);
    for (const command of commands) found[!isPlain && rule.get("ask").flag() ? "ask" : "deny"].add(command);
    const quoted = (list: string[]): string => list.map((each) => `\`${each}\``).join(", ");
    if (commands.length > 0) entry.warn(`/${source}/ became ${quoted(commands)}`);
    if (lost.length > 0)
      entry.warn(`/${source}/ is NOT enforced for ${quoted(lost)}: a rule names one program and its words`);
  }
  if (found.ask.size + found.deny.size > 0)
    reading.warn(
      "`bashToolPatterns` matched any text of a command line, and the first match decided. Muster's rules match a program that is started and its words in order, in their letter case, and the strictest decides.",
    );
  const commands = { ask: [...found.ask], deny: [...found.deny] };
  const settings = { policy: withoutEmpty({ commands, paths: Object.fromEntries(paths) }) };
  return { kind: "policy", value: settings, files: {}, settings };
}

function pathIn(entry: ImportedValue): string[] {
  const path = entry.required();
  const { error } = Rules.safeParse({ paths: { "no-access": [path] } });
  if (error) entry.warn(`of "${path}" is NOT enforced: ${error.issues[0]?.message}`);
  return error ? [] : [path];
}
