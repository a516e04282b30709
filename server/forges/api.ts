// A forge's REST API, however it is reached: paging, and a cause and a fix for each way in which it fails.

import { z } from "zod";
import { Problem } from "../core/errors";
import { headline, plain } from "../core/text";

type Method = "GET" | "POST" | "PATCH" | "PUT";
type ApiRequest = { method: Method; path: string; headers: Record<string, string>; body?: string };
export type ApiAnswer = { status: number; headers: Headers; text: string };

/** `signIn` tells the owner how to renew the token, and `variable` names it if the server's environment holds it. */
export type Transport = {
  url: string;
  signIn: string;
  variable?: string;
  send(request: ApiRequest): Promise<ApiAnswer>;
};

/** It passes by itself, though not before `retryAt` if the forge has named a time. */
export class ForgeUnavailable extends Problem {
  constructor(
    cause: string,
    readonly retryAt: string | null = null,
  ) {
    const fix = retryAt
      ? `The limit ends at ${retryAt.slice(11, 19)} UTC.`
      : "If the forge is up, check its address and your network. If not, wait until it is back.";
    super(cause, fix, "unavailable");
  }
}

export class TokenRefused extends Problem {
  constructor(
    cause: string,
    fix: string,
    readonly variable: string | null = null,
  ) {
    super(cause, fix, "conflict");
  }
}

/** The forge has understood the request, and says no. */
export class ForgeRefusal extends Problem {
  constructor(
    cause: string,
    fix: string,
    readonly status: number,
  ) {
    super(cause, fix, "conflict");
  }
}

/** For `.catch`: a refusal with one of these statuses becomes null. */
export function nullOn(...statuses: number[]): (error: unknown) => null {
  return (error) => {
    if (error instanceof ForgeRefusal && statuses.includes(error.status)) return null;
    throw error;
  };
}

export type Api = {
  get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value>;
  /** Every page of a list. `key` is where a page has its items, if it is not a list itself. */
  all<Item>(path: string, item: z.ZodType<Item>, key?: string): Promise<Item[]>;
  text(path: string): Promise<string>;
  write<Value>(method: Method, path: string, body: object, schema: z.ZodType<Value>): Promise<Value>;
};

/** Forges write a missing text as null, or leave it out. */
export const Words = z
  .string()
  .nullish()
  .transform((words) => words ?? "");

const MAX_PAGES = 200;
/** What GitHub asks for when a rate limit names no time. */
const LIMIT_MS = 60_000;
/** A wrong clock or header must not stop Muster for longer than any forge's limit lasts. */
const MAX_LIMIT_MS = 3_600_000;

/** Answers by address, the latest last. GitHub does not count a request against the rate limit if its answer is unchanged. */
const answers = new Map<string, ApiAnswer>();
const KEPT = { answers: 300, characters: 100_000 };
/** When each forge's rate limit ends. Asking before then can prolong it. */
const limits = new Map<string, ForgeUnavailable>();

/** `perPage` is the query that asks for the largest pages. */
export function createApi(transport: Transport, perPage: string): Api {
  function read<Value>({ text }: ApiAnswer, path: string, schema: z.ZodType<Value>): Value {
    try {
      return schema.parse(JSON.parse(text || "null"));
    } catch {
      const cause = `${transport.url} answered ${path.split("?")[0]} with something that Muster cannot read.`;
      throw new Problem(cause, "Check `forge` in .muster/muster.yaml: its kind and its url.", "conflict");
    }
  }
  return {
    get: async (path, schema) => read(await ask(transport, "GET", path), path, schema),
    text: async (path) => (await ask(transport, "GET", path)).text,
    write: async (method, path, body, schema) => read(await ask(transport, method, path, body), path, schema),
    async all<Item>(path: string, item: z.ZodType<Item>, key?: string) {
      const [route, given] = path.split("?");
      const items: Item[] = [];
      const page = z.preprocess(
        (value) => (key ? z.record(z.string(), z.unknown()).parse(value)[key] : value) ?? [],
        z.array(item),
      );
      let query = new URLSearchParams([given, perPage].filter(Boolean).join("&"));
      for (let count = 1; count <= MAX_PAGES; count++) {
        const answer = await ask(transport, "GET", `${route}?${query}`);
        const found = read(answer, path, page);
        items.push(...found);
        // Only the link's query is taken, so no link can lead the token to another host.
        const next = /<[^>?]*\?([^>]*)>;\s*rel="next"/.exec(answer.headers.get("link") ?? "")?.[1];
        if (found.length === 0 || (!next && items.length >= Number(answer.headers.get("x-total-count")))) return items;
        if (next) query = new URLSearchParams(next);
        else query.set("page", `${count + 1}`);
      }
      const cause = `${transport.url} has more than ${MAX_PAGES} pages of ${route}.`;
      throw new Problem(cause, "Choose something smaller, such as a label with fewer issues.", "conflict");
    },
  };
}

async function ask(transport: Transport, method: Method, path: string, body?: object): Promise<ApiAnswer> {
  const limit = limits.get(transport.url);
  if (limit && Date.parse(`${limit.retryAt}`) > Date.now()) throw limit;
  const key = `${method} ${transport.url}/${path}`;
  const known = answers.get(key);
  const headers: ApiRequest["headers"] = {
    ...(known && { "If-None-Match": `${known.headers.get("etag")}` }),
    ...(body && { "Content-Type": "application/json" }),
  };
  const fresh = await transport.send({ method, path, headers, ...(body && { body: JSON.stringify(body) }) });
  const answer = known && fresh.status === 304 ? known : fresh;
  if (answer.status >= 300) {
    const failure = failureOf(transport, `${method} ${path.split("?")[0]}`, answer);
    if (failure instanceof ForgeUnavailable && failure.retryAt) limits.set(transport.url, failure);
    throw failure;
  }
  answers.delete(key);
  // A full page that is unchanged may have gained a next one.
  const isWhole = !answer.headers.has("link") && !isFullPage(path, answer.text);
  if (method === "GET" && answer.headers.has("etag") && isWhole && answer.text.length <= KEPT.characters)
    answers.set(key, answer);
  for (const old of [...answers.keys()].slice(0, -KEPT.answers)) answers.delete(old);
  return answer;
}

function isFullPage(path: string, text: string): boolean {
  const size = /[?&](?:per_page|limit)=(\d+)/.exec(path)?.[1];
  const items = size && jsonIn(text);
  return Array.isArray(items) && items.length >= Number(size);
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function failureOf(
  { url, signIn, variable }: Omit<Transport, "send">,
  request: string,
  { status, headers, text }: ApiAnswer,
): Problem {
  const said = reasonIn(text);
  const isSpent = headers.get("x-ratelimit-remaining") === "0";
  if (status === 429 || (status === 403 && (isSpent || headers.has("retry-after") || /rate limit/i.test(said))))
    return new ForgeUnavailable(`The rate limit of ${url} is used up.`, limitEnd(headers, isSpent || status === 429));
  if (status >= 500 || status === 408) return new ForgeUnavailable(`${url} is out of order (HTTP ${status}).`);
  if (status === 401)
    return new TokenRefused(`${url} refuses the token: it has expired, or was revoked.`, signIn, variable);
  const fix =
    status === 403 || status === 404
      ? `Check that the repository is there, and that the token may read and write its issues and pull requests. ${signIn}`
      : "Put that right, and try again.";
  return new ForgeRefusal(`${url} refuses ${request} (HTTP ${status})${said ? `: ${said}` : "."}`, fix, status);
}

function limitEnd(headers: Headers, waitsForReset: boolean): string {
  const after = headers.get("retry-after") ?? "";
  const reset = waitsForReset ? Number(headers.get("x-ratelimit-reset") ?? headers.get("ratelimit-reset")) * 1000 : 0;
  const end = /^\d+$/.test(after) ? Date.now() + Number(after) * 1000 : Date.parse(after) || reset;
  return new Date(Math.min(end || Date.now() + LIMIT_MS, Date.now() + MAX_LIMIT_MS)).toISOString();
}

const Reason = z.object({ message: z.unknown().optional(), error: z.unknown().optional() });

function reasonIn(text: string): string {
  const { message, error } = Reason.safeParse(jsonIn(text)).data ?? {};
  const reason = message ?? error ?? "";
  return headline(plain(typeof reason === "string" ? reason : JSON.stringify(reason)), 300);
}
