// `muster schemas`, with which the build also fills dist/schemas.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSchemas } from "../config/schemas";
import { openApi } from "../http/owner-app";

export function writeSchemas(dir: string): void {
  mkdirSync(dir, { recursive: true });
  for (const [name, schema] of Object.entries({ ...fileSchemas(), openapi: openApi() }))
    writeFileSync(join(dir, `${name}.json`), `${JSON.stringify(schema, null, 2)}\n`);
}
