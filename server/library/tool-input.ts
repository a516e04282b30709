// A guarded tool's arguments, under either kind of schema.

import { conform } from "../proof/json-schema";
import { sha256 } from "../system/hash";
import type { GuardedTool, JsonSchema, StandardSchema } from "./tool-types";

type Schema<Args> = StandardSchema<Args> | JsonSchema;

function isStandard<Args>(schema: Schema<Args>): schema is StandardSchema<Args> {
  return schema["~standard"] !== undefined;
}

export async function checkArgs<Args>(
  schema: Schema<Args>,
  given: unknown,
): Promise<{ args: Args } | { faults: string }> {
  if (!isStandard(schema)) {
    const { value, faults } = await conform(schema, given, "arguments");
    return faults === null ? { args: value as Args } : { faults };
  }
  const result = await schema["~standard"].validate(given);
  if (!result.issues) return { args: result.value };
  const faults = result.issues.slice(0, 10).map(({ path = [], message }) => {
    const keys = path.map((step) => String(typeof step === "object" ? step.key : step));
    return `${["arguments", ...keys].join("/")}: ${message}`;
  });
  return { faults: faults.join("; ") };
}

export function describing<Args>(name: string, schema: Schema<Args>): GuardedTool["inputSchema"] {
  const describe = (options: { target: string }): Record<string, unknown> => {
    if (!isStandard(schema)) return structuredClone(schema);
    const { jsonSchema } = schema["~standard"];
    if (jsonSchema) return jsonSchema.input(options);
    throw new TypeError(`The schema of ${name} cannot be described to a model. Use zod 4.2 or later, or JSON Schema.`);
  };
  const jsonSchema = { input: describe, output: describe };
  return { "~standard": { version: 1, vendor: "muster-control", validate: (value) => ({ value }), jsonSchema } };
}

/** The order of keys does not count. */
export function fingerprintOf(name: string, args: unknown): string {
  const canonical = JSON.stringify([name, args], (_, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  return sha256(canonical);
}
