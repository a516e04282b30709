// The variables that a project gives each command, as far as the gate can know them.
import { variablesOf } from "../../core/model/project";
import { SOME, UNKNOWN } from "../effect";
import type { Place } from "../place";

/** A service's folder lies in the seat's temp folder. */
export function serviceFolder(temp: string, service: string): string {
  return `${temp}/service-${service}`;
}

export const VARIABLE = /\$(?:\{(\w+)\}|(\w+))/g;

export function projectVariables({ project, temp }: Place): Map<string, string> {
  const variables = new Map<string, string>();
  for (const service of project?.services ?? []) {
    const { port, folder } = variablesOf(service);
    variables.set(port, SOME).set(folder, serviceFolder(temp, service.name));
  }
  for (const [name, value] of Object.entries(project?.env ?? {}))
    variables.set(
      name,
      value.replace(VARIABLE, (_, braced?: string, bare = "") => variables.get(braced ?? bare) ?? UNKNOWN),
    );
  return variables;
}
