import { expect, test } from "vitest";
import { DECIDED_ROUTES, mayUse } from "./device-rights";
import { ownerApp } from "./owner-app";

test("someone has decided for every route whether a paired device may use it", () => {
  const undecided = ownerApp({} as never, { port: 0 } as never)
    .routes.filter(({ path }) => path.startsWith("/api/") && !["/api/*", "/api/health"].includes(path))
    .map(({ method, path }) => `${method} ${path}`)
    .filter((line) => !DECIDED_ROUTES.includes(line));
  const fix =
    "Add each of these lines to one list in server/http/device-rights.ts: EVERY_DEVICE if it reads a run, decides, " +
    "answers or lands; FULL_RIGHTS if it starts work or changes settings; NO_DEVICE if it gives access";
  expect(undecided, fix).toEqual([]);
});

test("no route is in two lists", () => {
  expect(DECIDED_ROUTES).toEqual([...new Set(DECIDED_ROUTES)]);
});

test("a route that is in no list is closed, even with full rights", () => {
  expect(mayUse("full", "GET /api/added-later")).toBe(false);
});
