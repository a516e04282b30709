// One route of the owner's API. Its schemas parse its input, type its answer, and make its OpenAPI description.

import type { Context } from "hono";
import { z } from "zod";
import { OWNER } from "../core/model/team";
import type { Engine, SeatTarget } from "../engine/engine";
import { findRun } from "../engine/engine";
import { GitError } from "../workspace/git";
import { missingRepository } from "../workspace/repository";
import { bodyOf } from "./errors";
import type { Site } from "./site";

/** `target` has the path's run and seat, the request's idempotency key, and the device that sent it. */
type Given<Input> = {
  engine: Engine;
  site: Site;
  input: Input;
  target: SeatTarget;
  param(name: string): string;
  c: Context;
};

export type Route = {
  method: "get" | "post";
  /** Under /api, with `:name` for a parameter. */
  path: string;
  summary: string;
  /** The query of a GET, or the body of a POST. */
  takes: z.ZodType | undefined;
  gives: z.ZodType | "jsonl" | "octet-stream";
  answer(engine: Engine, site: Site, c: Context): Promise<Response>;
};

type Line = `${"GET" | "POST"} /${string}`;

export function route<Input, Output>(
  line: Line,
  summary: string,
  { takes, gives }: { takes?: z.ZodType<Input>; gives: z.ZodType<Output> | "jsonl" | "octet-stream" },
  handle: (given: Given<Input>) => NoInfer<Output> | Response | Promise<NoInfer<Output> | Response>,
): Route {
  const [verb, path = ""] = line.split(" ");
  const method = verb === "GET" ? "get" : "post";
  async function answer(engine: Engine, site: Site, c: Context): Promise<Response> {
    const input = (method === "get" ? takes?.parse(c.req.query()) : takes && (await bodyOf(c, takes))) as Input;
    const param = (name: string): string => c.req.param(name) ?? "";
    const key = c.req.header("idempotency-key");
    const command = key && `${OWNER}${c.req.path}/${key}`;
    const target = { runId: param("run"), seat: param("seat"), command, device: c.get("device")?.name };
    try {
      const output = await handle({ engine, site, input, target, param, c });
      return output instanceof Response ? output : c.json(output as object);
    } catch (error) {
      const repo = findRun(engine, target.runId)?.repo;
      throw (error instanceof GitError && repo && missingRepository(repo)) || error;
    }
  }
  return { method, path, summary, takes, gives, answer };
}

/** A POST whose answer is empty. */
export function command<Input>(
  path: `/${string}`,
  summary: string,
  takes: z.ZodType<Input> | undefined,
  act: (given: Given<Input>) => unknown,
): Route {
  return route(`POST ${path}`, summary, { takes, gives: z.object({}) }, async (given) => {
    await act(given);
    return {};
  });
}
