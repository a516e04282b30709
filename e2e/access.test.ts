import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { io } from "socket.io-client";
import { expect } from "vitest";
import { SUM } from "./support/projects";
import { test } from "./support/test";

async function status(server, path, headers = {}) {
  const [response] = await once(request({ host: "127.0.0.1", port: server.port, path, headers }).end(), "response");
  response.resume();
  return response.statusCode;
}

test("only the health route answers without the token", async ({ world }) => {
  const server = await world.serve([world.repo(SUM)]);
  expect(await status(server, "/api/health")).toBe(200);
  for (const path of ["/api", "/api/home", "/api/runs/x", "/api/no-such-route", "/api/health/x"]) {
    expect([path, await status(server, path)]).toEqual([path, 401]);
    expect(await status(server, path, { authorization: "Bearer wrong" })).toBe(401);
  }
  expect(statSync(join(world.state, "private")).mode & 0o077).toBe(0);
});

test("another Host or Origin is refused, even with the token", async ({ world }) => {
  const server = await world.serve([world.repo(SUM)]);
  const authorization = `Bearer ${server.token}`;
  expect(await status(server, "/api/home", { authorization, origin: server.origin })).toBe(200);
  for (const header of [
    { host: `rebound.invalid:${server.port}` },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ]) {
    expect(await status(server, "/api/home", { authorization, ...header })).toBe(403);
  }
  const connects = (token, origin) =>
    new Promise((resolve) => {
      const options = { transports: ["websocket"], auth: { token }, extraHeaders: { origin }, reconnection: false };
      const socket = io(server.origin, { ...options, forceNew: true });
      socket.on("connect", () => resolve(Boolean(socket.close()))).on("connect_error", () => resolve(false));
    });
  expect(await connects(server.token, server.origin)).toBe(true);
  expect(await connects("wrong", server.origin)).toBe(false);
  expect(await connects(server.token, "http://127.0.0.1:1")).toBe(false);
});

test("a sign-in code works once, and sets no cookie", async ({ world }) => {
  const server = await world.serve([world.repo(SUM)]);
  const body = JSON.stringify(await server.api("/links", {}));
  const trade = () => fetch(`${server.origin}/auth/session`, { method: "POST", body });
  const first = await trade();
  expect([first.status, first.headers.get("set-cookie"), (await trade()).status]).toEqual([200, null, 401]);
});

test("a seat's token acts only as that seat, and cannot approve", async ({ world }) => {
  const server = await world.serve();
  const id = await server.launch(world.repo(SUM), { builder: [{ shell: "git push" }] });
  const { call } = await server.need(id, "approval");
  const { url, token } = JSON.parse(readFileSync(join(world.state, "private/seats", id, "builder/seat.json"), "utf8"));
  const post = (address, bearer, body) =>
    fetch(address, { method: "POST", headers: { authorization: `Bearer ${bearer}` }, body: JSON.stringify(body) });

  const decision = `/api/runs/${id}/calls/${call.id}/decision`;
  expect((await post(server.origin + decision, token, { decision: "once" })).status).toBe(401);
  expect((await post(url + decision, token, { decision: "once" })).status).toBe(404);
  const verdict = { id: "v", input: { result: "PASS", summary: "Fine" } };
  expect(await (await post(`${url}/seat/tools/verdict`, token, verdict)).json()).toMatchObject({ ok: false });
  expect((await post(`${url}/seat/tools/verdict`, token.replace(".builder.", ".oracle."), verdict)).status).toBe(401);
  expect((await server.api(`/runs/${id}`)).run).toMatchObject({ calls: [{ id: call.id }], verdicts: [] });
});

test("a rehearsal's agent sees none of the user's variables", async ({ world }) => {
  world.env.SOME_API_KEY = "not-a-key";
  const repo = world.repo({ ...SUM, "vars.js": "console.log(Object.keys(process.env).join('\\n'));" });
  const run = await world.rehearse(repo, { builder: [{ shell: "node vars.js > seen" }, { claim: { summary: "x" } }] });
  const seen = world.git(repo, "show", `${run.branch}:seen`).split("\n");
  expect([seen.includes("PATH"), seen.includes("SOME_API_KEY")]).toEqual([true, false]);
});
