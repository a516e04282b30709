// The variables of a command that Muster confines.
import { isSecretVariable } from "../../policy/secrets";
import type { Env } from "../../system/environment";
import type { Ticket } from "./ticket";

export function commandEnv(
  inherited: NodeJS.ProcessEnv,
  { env: changes, keptSecrets }: Pick<Ticket, "env" | "keptSecrets">,
): Env {
  const changed = new Set(Object.keys(changes).map((name) => name.toLowerCase()));
  const isKept = (name: string): boolean =>
    !changed.has(name.toLowerCase()) &&
    (keptSecrets === "all" || keptSecrets.includes(name) || !isSecretVariable(name));
  const entries = [...Object.entries(inherited).filter(([name]) => isKept(name)), ...Object.entries(changes)];
  return Object.fromEntries(entries.flatMap(([name, value]) => (typeof value === "string" ? [[name, value]] : [])));
}
