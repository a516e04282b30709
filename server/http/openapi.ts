// The OpenAPI description of the owner's API, made from its routes.
import { z } from "zod";
import { AS_WRITTEN } from "../config/schemas";
import { ApiError } from "../core/api/views";
import { Call } from "../core/model/call";
import { Check } from "../core/model/evidence";
import { Need } from "../core/model/need";
import { Project } from "../core/model/project";
import { Message, Run } from "../core/model/run";
import { Task } from "../core/model/task";
import { Team } from "../core/model/team";
import { VERSION } from "../system/install";
import type { Route } from "./route";

const SHARED = { ApiError, Run, Need, Call, Check, Message, Task, Team, Project };
const PUBLIC = ["/api/health", "/auth/session", "/auth/device"];

const refOf = (name: string): string => `#/components/schemas/${name}`;
const json = (name: string): object => ({ "application/json": { schema: { $ref: refOf(name) } } });

/** Each route's path is whole here. */
export function describeApi(routes: Route[]): object {
  const registry = z.registry<{ id: string }>();
  const nameOf = (schema: z.ZodType, id: string): string => {
    if (!registry.has(schema)) registry.add(schema, { id });
    return registry.get(schema)?.id ?? id;
  };
  for (const [id, schema] of Object.entries(SHARED)) nameOf(schema, id);
  const paths: Record<string, Record<string, object>> = {};
  for (const { method, path, summary, takes, gives } of routes) {
    const operationId =
      method + path.replace(/^\/api/, "").replace(/[^a-z]+([a-z]?)/g, (_, letter: string) => letter.toUpperCase());
    const query = method === "get" && takes ? z.toJSONSchema(takes, AS_WRITTEN) : undefined;
    const parameters = [
      ...[...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
        name,
        in: "path",
        required: true,
        schema: { type: "string" },
      })),
      ...Object.entries(query?.properties ?? {}).map(([name, schema]) => ({
        name,
        in: "query",
        required: query?.required?.includes(name) ?? false,
        schema,
      })),
      ...(method === "post" ? [{ name: "Idempotency-Key", in: "header", schema: { type: "string" } }] : []),
    ];
    const content =
      typeof gives === "string" ? { [`application/${gives}`]: {} } : json(nameOf(gives, `${operationId}Answer`));
    const template = path.replace(/:(\w+)/g, "{$1}");
    paths[template] = {
      ...paths[template],
      [method]: {
        ...{ operationId, summary, parameters, security: PUBLIC.includes(path) ? [] : undefined },
        requestBody: method === "post" && takes ? { content: json(nameOf(takes, `${operationId}Input`)) } : undefined,
        responses: {
          200: { description: "Done.", content },
          default: { description: "The cause, and the fix.", content: json("ApiError") },
        },
      },
    };
  }
  const { schemas } = z.toJSONSchema(registry, { ...AS_WRITTEN, uri: refOf });
  return {
    openapi: "3.1.0",
    info: { title: "Muster", version: VERSION },
    servers: [{ url: "http://127.0.0.1:4747" }],
    security: [{ owner: [] }],
    paths,
    components: {
      securitySchemes: { owner: { type: "http", scheme: "bearer" } },
      schemas: Object.fromEntries(Object.entries(schemas).map(([id, { $id, $schema, ...schema }]) => [id, schema])),
    },
  };
}
