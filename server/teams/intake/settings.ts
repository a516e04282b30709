// What a set-up's settings say for all of its agents: rules that tighten, checks, and which values are secret.
import { isSecretVariable, mask } from "../../policy/secrets";
import { fieldsOf, isMap, textOf } from "./front-matter";
import { readOnlyBy } from "./modes";
import type { Item } from "./setup";

type Rules = Record<string, Record<string, string[]>>;
export type Settings = { policy: Rules; checks: Record<string, string>; readOnly: string | null; notes: string[] };

export function settingsOf(items: Item[]): Settings {
  const settings: Settings = { policy: {}, checks: {}, readOnly: null, notes: [] };
  const add = (group: string, key: string, value: string) => {
    const had = settings.policy[group];
    settings.policy[group] = { ...had, [key]: [...new Set([...(had?.[key] ?? []), value])] };
  };
  for (const { fields, sources } of items.filter(({ kind }) => kind === "settings")) {
    const file = `\`${sources[0]}\``;
    const permissions = fieldsOf(fields.permissions);
    const limit = readOnlyBy({ ...fields, tools: undefined });
    if (limit) settings.readOnly = `${file} (${limit})`;
    for (const decision of ["deny", "ask"]) {
      for (const rule of [permissions[decision] ?? []].flat().map(textOf)) {
        const [, tool = "", target = ""] = /^(\w+)\((.+)\)$/s.exec(rule) ?? [];
        const command = target.replace(/[: ]\*$/, "");
        const path = target.replace(/^\.?\//, "");
        if (/^(Bash|Shell)$/.test(tool) && command !== "*") add("commands", decision, command);
        else if (decision === "deny" && tool === "Read") add("paths", "no-access", path);
        else if (decision === "deny" && /^(Edit|Write)$/.test(tool)) add("paths", "read-only", path);
        else if (!limit?.includes(rule)) settings.notes.push(`Not kept from ${file}: ${decision} \`${rule}\`.`);
      }
    }
    if (permissions.allow) settings.notes.push(`What ${file} allows is not carried over: Muster's gate decides that.`);
    if (permissions.defaultmode === "plan")
      settings.notes.push(`${file} starts in plan mode. To approve a plan first, give the team \`planning\`.`);
    if (fields.hooks) settings.notes.push(`The hooks in ${file} are not carried over.`);
    for (const name of ["test", "lint"]) {
      const commands = [fields[`${name}cmd`] ?? []].flat().map((each) => textOf(each).replace(/^[\w+#]+: /, ""));
      if (commands.some(Boolean)) settings.checks[name] = commands.filter(Boolean).join(" && ");
    }
  }
  return settings;
}

/** Values under keys that are named like secrets, to be masked wherever a prompt repeats them. */
export function secretsIn(value: unknown, key = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => secretsIn(each, key));
  if (isMap(value)) return Object.entries(value).flatMap(([name, inner]) => secretsIn(inner, name));
  const secret = textOf(value).replace(/^\w+=(?=[^=])|^Bearer /, "");
  return (isSecretVariable(key) || /^(setenv|authorization)$/i.test(key)) && secret.length >= 8 ? [secret] : [];
}

/** As `mask`, but prose such as "Basic authentication" and "Key: findings" stays. */
export function maskProse(text: string, known: string[]): string {
  return mask(text, known).replace(/(?<=\b(?:Basic|Bearer|key:|token:) )•+/gi, (dots, at: number) => {
    const word = text.slice(at, at + dots.length);
    return /^[A-Za-z][a-z]{0,13}[.:]?$/.test(word) && !known.includes(word) ? word : dots;
  });
}
