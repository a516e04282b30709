// The JSON Schema of each of Muster's files, made from the schema that reads or describes it.

import { z } from "zod";
import { Rehearsal } from "../core/model/rehearsal";
import { Specialist, Team } from "../core/model/team";
import { Authorization, Manifest, Status, WorkGraph } from "../report/schemas";
import { FactoryFile } from "./factory/factory-file";
import { ProjectFile } from "./project/project-file";

const FILES = {
  muster: ProjectFile,
  team: Team,
  factory: FactoryFile,
  specialist: Specialist,
  rehearsal: Rehearsal,
  "run-manifest": Manifest,
  status: Status,
  authorization: Authorization,
  "work-graph": WorkGraph,
};

/** A schema whose metadata has `or` also takes values of those types, which it brings into its own form. */
export const AS_WRITTEN = {
  io: "input",
  override({ jsonSchema }: { jsonSchema: Record<string, unknown> }): void {
    const { or, ...own } = jsonSchema;
    if (!or) return;
    for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
    jsonSchema.anyOf = [own, { type: or }];
  },
} as const;

export function fileSchemas(): Record<string, object> {
  return Object.fromEntries(Object.entries(FILES).map(([name, schema]) => [name, z.toJSONSchema(schema, AS_WRITTEN)]));
}
