// What a set-up's settings say for all of its agents: rules that tighten, checks, and which values are secret.
import { Rules as Policy } from "../../core/model/rules";
import { isSecretVariable, mask } from "../../policy/secrets";
import { fieldsOf, fieldText, isMap, isYes } from "./front-matter";
import { readOnlyBy } from "./modes";
import type { IntakeItem } from "./setup";

type Rules = Record<string, Record<string, string[]>>;
export type IntakeSettings = {
  policy: Rules;
  checks: Record<string, string>;
  readOnly: string | null;
  notes: string[];
};

/** A rule that guards one of these is held for every program, so that no script can print it. */
const SECRET_PATH = /\.env\b|secret|credential|\.(pem|key|ssh|aws|gnupg|npmrc|netrc)\b|id_rsa/i;

/** Where a permission goes in a policy; null if it has no place there. With `isSandboxed`, it bound programs too. */
function entryFor(decision: string, rule: string, isSandboxed: boolean): [string, string, string] | null {
  const [, tool = "", target = ""] = /^(\w+)\((.+)\)$/s.exec(rule) ?? [];
  const command = target.replace(/[: ]\*$/, "");
  if (/^(Bash|Shell)$/.test(tool)) return command === "*" ? null : ["commands", decision, command];
  if (decision !== "deny" || !/^(Read|Edit|Write)$/.test(tool)) return null;
  const path = target.replace(/^\.?\//, "");
  if (tool === "Read" && SECRET_PATH.test(path)) return ["paths", "no-access", path];
  // With no slash, it would match in every folder.
  const anchored = path !== target && !/\/./.test(path) ? `./${path}` : path;
  if (tool === "Read") return ["paths", isSandboxed ? "no-access" : "no-open", anchored];
  return ["paths", isSandboxed ? "read-only" : "no-edit", anchored];
}

export function settingsOf(items: IntakeItem[]): IntakeSettings {
  const settings: IntakeSettings = { policy: {}, checks: {}, readOnly: null, notes: [] };
  const add = (group: string, key: string, value: string) => {
    const had = settings.policy[group];
    settings.policy[group] = { ...had, [key]: [...new Set([...(had?.[key] ?? []), value])] };
  };
  for (const { fields, sources } of items.filter(({ kind }) => kind === "settings")) {
    const file = `\`${sources[0]}\``;
    const permissions = fieldsOf(fields.permissions);
    const limit = readOnlyBy({ ...fields, tools: undefined });
    if (limit) settings.readOnly = `${file} (${limit})`;
    const isSandboxed = isYes(fieldsOf(fields.sandbox).enabled);
    for (const decision of ["deny", "ask"]) {
      for (const rule of [permissions[decision] ?? []].flat().map(fieldText)) {
        const entry = entryFor(decision, rule, isSandboxed);
        if (!entry || !Policy.safeParse({ [entry[0]]: { [entry[1]]: entry[2] } }).success) {
          if (!limit?.includes(rule)) settings.notes.push(`Not kept from ${file}: ${decision} \`${rule}\`.`);
          continue;
        }
        add(...entry);
        if (entry[1] === "no-access" && !isSandboxed)
          settings.notes.push(
            `\`${rule}\` guards a secret, so it becomes \`no-access\`, which also binds the programs that an agent starts. If your tests read it, move it to \`no-open\`.`,
          );
        if (entry[0] === "commands" && rule.startsWith("Bash") && !rule.includes("*"))
          settings.notes.push(`\`${rule}\` matched only that command. In Muster it also matches with further words.`);
      }
    }
    if (permissions.allow) settings.notes.push(`What ${file} allows is not carried over: Muster's gate decides that.`);
    if (permissions.defaultmode === "plan")
      settings.notes.push(`${file} starts in plan mode. To approve a plan first, give the team \`planning\`.`);
    if (fields.hooks) settings.notes.push(`The hooks in ${file} are not carried over.`);
    for (const name of ["test", "lint"]) {
      const commands = [fields[`${name}cmd`] ?? []].flat().map((each) => fieldText(each).replace(/^[\w+#]+: /, ""));
      if (commands.some(Boolean)) settings.checks[name] = commands.filter(Boolean).join(" && ");
    }
  }
  return settings;
}

/** Values under keys that are named like secrets, to be masked wherever a prompt repeats them. */
export function secretsIn(value: unknown, key = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => secretsIn(each, key));
  if (isMap(value)) return Object.entries(value).flatMap(([name, inner]) => secretsIn(inner, name));
  const secret = fieldText(value).replace(/^\w+=(?=[^=])|^Bearer /, "");
  return (isSecretVariable(key) || /^(setenv|authorization)$/i.test(key)) && secret.length >= 8 ? [secret] : [];
}

/** As `mask`, but prose such as "Basic authentication" and "Key: findings" stays. */
export function maskProse(text: string, known: string[]): string {
  return mask(text, known).replace(/(?<=\b(?:Basic|Bearer|key:|token:) )•+/gi, (dots, at: number) => {
    const word = text.slice(at, at + dots.length);
    return /^[A-Za-z][a-z]{0,13}[.:]?$/.test(word) && !known.includes(word) ? word : dots;
  });
}
