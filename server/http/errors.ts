// The one map from errors to answers.

import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { ApiError } from "../core/api/views";
import { Problem } from "../core/errors";
import { describeIssue } from "../core/issues";
import { assertJsonFits } from "../core/json-limits";
import { LIMITS } from "../core/limits";
import { lackOfRoom } from "../system/disk";
import type { Home } from "../system/home";

/** An agent whose call is answered with 507 asks again until it goes through. */
const STATUS = {
  "bad-input": 400,
  "not-found": 404,
  conflict: 409,
  "no-room": 507,
  moved: 507,
  unavailable: 503,
} as const;

export function refuse(status: 401 | 403 | 404 | 413, error: string, fix: string): Response {
  return Response.json({ error, fix } satisfies ApiError, { status });
}

/** On a full disk, any failure is put down to that. */
export function answerError(failure: Error, c: Context, home: Home): Response {
  const isExpected = failure instanceof Problem || failure instanceof z.ZodError;
  const error = (!isExpected && lackOfRoom(home.root)) || failure;
  if (error instanceof Problem) return c.json<ApiError>({ error: error.message, fix: error.fix }, STATUS[error.kind]);
  if (error instanceof z.ZodError) {
    const fields = error.issues
      .slice(0, LIMITS.list)
      .map((issue) => ({ path: issue.path.join("."), error: describeIssue(issue) }));
    return c.json<ApiError>(
      { error: fields.map((field) => field.error).join(" "), fix: "Correct that, and try again.", fields },
      400,
    );
  }
  if (error instanceof HTTPException) return error.getResponse();
  if (error.name !== "AbortError") console.error(error);
  return c.json<ApiError>(
    { error: error.message, fix: "Try again. If it goes on failing, the server's output says more." },
    500,
  );
}

export async function bodyOf<Value>(c: Context, schema: z.ZodType<Value>): Promise<Value> {
  const text = await c.req.text();
  assertJsonFits(text, "The request");
  let value: unknown;
  try {
    value = JSON.parse(text || "{}");
  } catch {
    throw new Problem("The request's body is not JSON.", "Send a JSON object.");
  }
  return schema.parse(value);
}

export function bearerOf(c: Context): string {
  return /^Bearer (.+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
}
