import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { io } from "socket.io-client";
import { expect, onTestFinished } from "vitest";
import WebSocket from "ws";
import { ownerApp } from "../server/http/owner-app";
import { seatApp } from "../server/http/seat-app";
import { clientHandlers } from "../server/http/terminal-socket";
import { SUM } from "./support/projects";
import { openTerminal } from "./support/terminal";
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

/** Hono lists middleware as ALL; whatever else is added to an app shows up here. */
function routesOf(app, values) {
  const routes = app.routes.filter(({ method, path }) => method !== "ALL" || !path.endsWith("*"));
  return routes.map(({ method, path }) => ({
    method: method === "ALL" ? "POST" : method,
    path: path.replace(/:(\w+)/g, (_, name) => values[name] ?? "x").replace("*", "x"),
  }));
}

/** Sends the events whether or not it is let in, which a real client would not. True if it was. */
async function letsIn(port, token, origin, events) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/socket.io/?EIO=4&transport=websocket`, { origin });
  const heard = [];
  socket.on("message", (data) => {
    const packet = String(data);
    heard.push(packet);
    if (packet.startsWith("0")) socket.send(`40${JSON.stringify({ token })}`);
    if (!/^4[04]/.test(packet)) return;
    for (const event of events) socket.send(`42${JSON.stringify(event)}`);
    socket.close();
  });
  await new Promise((resolve) => socket.on("error", () => {}).on("close", resolve));
  return heard.some((packet) => /^4[02]/.test(packet));
}

test("a direct line to a terminal opens once, for its own page, and ends with that page's socket", async ({
  world,
}) => {
  world.write(world.dir, { program: "#!/bin/sh\necho listening; exec cat\n" });
  world.env.MUSTER_PI = join(world.dir, "program");
  const server = await world.serve();
  const runId = await server.launch(world.repo(SUM), { builder: [{ say: "Waiting." }] });
  await server.until(runId, ({ seats }) => seats.length > 0);
  const options = { transports: ["websocket"], auth: { token: server.token }, extraHeaders: { origin: server.origin } };
  const socket = io(server.origin, { ...options, forceNew: true });
  onTestFinished(() => void socket.close());
  const attach = () => socket.emit("terminal:attach", { view: "v", runId, seat: "builder", direct: true });
  const url = await new Promise<string>((resolve) =>
    attach().on("terminal", (_, frame) => (frame.type === "line" ? resolve(frame.url) : setTimeout(attach, 100))),
  );
  const refused = (address, origin) => expect(once(new WebSocket(address, { origin }), "open")).rejects.toThrow();
  await refused(url, "http://127.0.0.1:1");
  await refused(url, undefined);
  await refused(`${url}x`, server.origin);

  const line = new WebSocket(url, { origin: server.origin });
  let heard = "";
  await once(
    line.on("message", (data) => (heard += data)),
    "open",
  );
  line.send("typed-directly");
  await expect.poll(() => heard).toContain("typed-directly");
  await refused(url, server.origin);
  socket.close();
  expect((await once(line, "close"))[0]).toBe(1000);
});

test("every route and socket event refuses no token, an agent's token and a foreign origin", async ({ world }) => {
  const server = await world.serve();
  const repo = world.repo(SUM);
  const id = await server.launch(repo, { builder: [{ shell: "git push" }] });
  const { call } = await server.need(id, "approval");
  const { url, token } = JSON.parse(readFileSync(join(world.state, "private/seats", id, "builder/seat.json"), "utf8"));
  const foreign = "http://127.0.0.1:1";
  const state = async () => {
    const { run } = await server.api(`/runs/${id}`);
    const { events } = await server.api(`/runs/${id}/events`);
    return {
      // The agent may still be reporting what it has used.
      run: { ...run, deliveries: run.deliveries.length, seats: run.seats.map(({ mode, paused }) => [mode, paused]) },
      events: events.filter(({ type }) => /^(run|call|message|limit|plan|task)\./.test(type)),
      runs: (await server.api("/home")).runs.length,
      grants: await server.api("/grants"),
    };
  };
  const before = await state();
  const body = JSON.stringify({ decision: "remember", to: "builder", context: "x", mode: "explore", repo, goal: "x" });
  async function expectAll(routes, base, bearer, origin, expected) {
    const headers = { ...(bearer && { authorization: `Bearer ${bearer}` }), ...(origin && { origin }) };
    for (const { method, path } of routes) {
      const response = await fetch(base + path, { method, headers, body: method === "GET" ? undefined : body });
      await response.arrayBuffer();
      expect(`${method} ${path} ${response.status}`).toBe(`${method} ${path} ${expected}`);
    }
  }

  const values = { run: id, call: call.id, seat: "builder", tool: "send" };
  const all = routesOf(ownerApp({} as never, { port: 0 } as never), values);
  const isPublic = ({ method, path }) =>
    ["GET /api/health", "POST /auth/session", "POST /auth/device", "GET /x"].includes(`${method} ${path}`);
  const owners = all.filter((route) => !isPublic(route));
  expect(owners).toContainEqual({ method: "POST", path: `/api/runs/${id}/calls/${call.id}/decision` });
  await expectAll(owners, server.origin, undefined, undefined, 401);
  await expectAll(owners, server.origin, token, undefined, 401);
  await expectAll(all, server.origin, server.token, foreign, 403);
  await expectAll(owners, url, token, undefined, 404);
  const session = await fetch(`${server.origin}/auth/session`, {
    method: "POST",
    body: JSON.stringify({ code: token }),
  });
  expect(session.status).toBe(401);

  const seats = routesOf(seatApp({} as never), values);
  expect(seats).toContainEqual({ method: "POST", path: "/seat/gate" });
  await expectAll(seats, url, undefined, undefined, 401);
  await expectAll(seats, url, server.token, undefined, 401);
  await expectAll(seats, url, token, foreign, 401);
  await expectAll(seats, url, token.replace(".builder.", ".oracle."), undefined, 401);
  await expectAll(seats, server.origin, token, undefined, 404);

  const view = "v";
  const saying = (text) => ({
    "terminal:attach": [{ view, runId: id, seat: "builder" }],
    "terminal:input": [view, text],
    "terminal:resize": [view, 50, 10],
    "terminal:ack": [view, 0],
    "terminal:detach": [view],
  });
  expect(Object.keys(saying("")).sort()).toEqual(
    Object.keys(clientHandlers({} as never, {} as never, new Map())).sort(),
  );
  const events = Object.entries(saying("intruder")).map(([name, args]) => [name, ...args]);
  const strangers = (port) =>
    Promise.all([
      letsIn(port, undefined, undefined, events),
      letsIn(port, token, undefined, events),
      letsIn(port, server.token, foreign, events),
    ]);
  expect(await strangers(server.port)).toEqual([false, false, false]);
  const terminal = openTerminal(server, id, "builder");
  const typed = Object.entries(saying("the-owner")).map(([name, args]) => [name, ...args]);
  expect(await letsIn(server.port, server.token, server.origin, typed.slice(0, 2))).toBe(true);
  await expect.poll(terminal.text, { timeout: 20_000 }).toContain("the-owner");
  expect(terminal.text()).not.toContain("intruder");
  expect(await state()).toEqual(before);

  const verdict = JSON.stringify({ id: "v", input: { result: "PASS", summary: "Fine" } });
  const headers = { authorization: `Bearer ${token}` };
  const judged = await fetch(`${url}/seat/tools/verdict`, { method: "POST", headers, body: verdict });
  expect(await judged.json()).toMatchObject({ ok: false });

  // A browser is connected, so the next server holds the old port to tell it where to go.
  server.child.kill("SIGKILL");
  await server.child;
  const next = await world.serve();
  expect(await letsIn(server.port, server.token, server.origin, [])).toBe(true);
  expect(await strangers(server.port)).toEqual([false, false, false]);
  for (const bearer of [undefined, token, server.token]) await expectAll(all, server.origin, bearer, undefined, 503);
  expect((await next.api(`/runs/${id}`)).run).toMatchObject({ calls: [{ id: call.id }], verdicts: [] });
});

test("a rehearsal's agent sees none of the user's variables", async ({ world }) => {
  world.env.SOME_API_KEY = "not-a-key";
  const repo = world.repo({ ...SUM, "vars.js": "console.log(Object.keys(process.env).join('\\n'));" });
  const run = await world.rehearse(repo, { builder: [{ shell: "node vars.js > seen" }, { claim: { summary: "x" } }] });
  const seen = world.git(repo, "show", `${run.branch}:seen`).split("\n");
  expect([seen.includes("PATH"), seen.includes("SOME_API_KEY")]).toEqual([true, false]);
});
