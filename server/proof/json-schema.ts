// Holding a value to a JSON Schema that a team, a specialist or an agent has declared.
import type { ValidateFunction } from "ajv";
import { messageOf } from "../core/errors";
import type { JsonSchema } from "../core/model/team";
import { asideIf } from "../system/aside";

type Conformance = { value: unknown; faults: string | null };

/** In characters. A schema is compiled to a program, which takes about a hundredth of a second for each thousand. */
const SMALL_SCHEMA = 6000;

const isLarge = (schema: JsonSchema): boolean => JSON.stringify(schema).length > SMALL_SCHEMA;

async function compile(schema: JsonSchema): Promise<ValidateFunction> {
  const { $schema, ...rest } = schema;
  const options = { strict: false, allErrors: true, logger: false } as const;
  const ajv = /draft-0\d/.test(String($schema))
    ? new (await import("ajv")).default(options)
    : new (await import("ajv/dist/2020.js")).default(options);
  (await import("ajv-formats")).default(ajv);
  return ajv.compile({ ...rest, $async: false });
}

/** Why it is no schema; null if it is one. */
export function faultInSchema(schema: JsonSchema): Promise<string | null> {
  return asideIf(isLarge(schema), "schema", compileFault, schema);
}

export function compileFault(schema: JsonSchema): Promise<string | null> {
  return compile(schema).then(() => null, messageOf);
}

/** Models often give JSON as text, so text that misses the schema is also tried as JSON. `name` is the value's, in faults. */
export function conform(schema: JsonSchema, given: unknown, name: string): Promise<Conformance> {
  return asideIf(isLarge(schema), "conform", conformance, schema, given, name);
}

export async function conformance(schema: JsonSchema, given: unknown, name: string): Promise<Conformance> {
  if (given === undefined) return { value: given, faults: `${name} is missing` };
  const validate = await compile(schema);
  if (validate(given)) return { value: given, faults: null };
  const value = typeof given === "string" ? asJson(given) : given;
  if (validate(value)) return { value, faults: null };
  const faults = (validate.errors ?? []).slice(0, 10).map(({ instancePath, message, params }) => {
    const detail = params.additionalProperty ?? params.allowedValues;
    return `${name}${instancePath} ${message}${detail ? ` (${JSON.stringify(detail)})` : ""}`;
  });
  return { value, faults: faults.join("; ") };
}

function asJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
