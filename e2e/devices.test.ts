import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import Database from "better-sqlite3";
import { io } from "socket.io-client";
import { expect, onTestFinished } from "vitest";
import { mayUse } from "../server/http/device-rights";
import { ownerApp } from "../server/http/owner-app";
import { startNginx } from "./support/nginx";
import { pass, write } from "./support/projects";
import { openTerminal } from "./support/terminal";
import { test } from "./support/test";

/** Asks as a page at `origin` would: with Origin on a POST and on the socket, and without it on a GET. */
function pageAt(origin, ca, token?) {
  return {
    async ask(path, body?, more = {}) {
      const headers = { ...(token && { authorization: `Bearer ${token}` }), ...(body && { origin }), ...more };
      const request = origin.startsWith("https") ? secureRequest : plainRequest;
      const sent = request(origin + path, { ca, method: body ? "POST" : "GET", headers, agent: false });
      const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
      const answer = await text(response);
      const json = response.headers["content-type"]?.split(";")[0] === "application/json" ? JSON.parse(answer) : null;
      return { status: response.statusCode, headers: response.headers, text: answer, json };
    },
    /** Null if it is turned away. */
    connect() {
      const options = { transports: ["websocket"], ca, auth: { token }, extraHeaders: { origin } };
      const socket = io(origin, { ...options, reconnection: false, forceNew: true });
      onTestFinished(() => void socket.close());
      return new Promise<typeof socket | null>((resolve) =>
        socket.on("connect", () => resolve(socket)).on("connect_error", () => resolve(null)),
      );
    },
  };
}

const heard = (socket, event) => new Promise((resolve) => socket.once(event, resolve));

async function behindNginx(world) {
  const server = await world.serve();
  const nginx = await startNginx(world, server.port);
  onTestFinished(nginx.stop);
  const at = (token?, origin = nginx.origin) => pageAt(origin, nginx.ca, token);
  const redeem = (code, origin?) => at(undefined, origin).ask("/auth/device", { code });
  const pair = async (input, origin?) =>
    (await redeem((await server.api("/devices/pairing", input)).code, origin)).json.token;
  return { server, nginx, at, redeem, pair };
}

test("a device gets in by a fresh code at the named address, and stays in until it is revoked", async ({ world }) => {
  const { server, nginx, at, redeem, pair } = await behindNginx(world);
  expect((await at().ask("/api/health")).status).toBe(403);
  await expect(server.api("/devices/pairing", {})).rejects.toThrow("No outside address is named");
  const plain = await world.muster(["devices", "address", "http://muster.example.org"]);
  expect([plain.exitCode, plain.stderr]).toEqual([2, expect.stringContaining("Plain HTTP")]);
  const named = await world.muster(["devices", "address", `${nginx.origin.toUpperCase()}/`]);
  expect(named.stdout).toContain(`The outside address is ${nginx.origin}.`);
  const health = await at().ask("/api/health", undefined, { host: new URL(nginx.origin).host.toUpperCase() });
  expect(health.headers["content-security-policy"]).toContain(nginx.origin.replace("https", "wss"));

  // The owner's token and sign-in codes stay on this machine.
  const link = await server.api("/links", {});
  expect((await at().ask("/auth/session", link)).status).toBe(401);
  expect((await at(server.token).ask("/api/home")).status).toBe(401);
  expect(await at(server.token).connect()).toBeNull();

  const brief = await server.api("/devices/pairing", { seconds: 1 });
  await expect.poll(() => Date.now() > Date.parse(brief.expiresAt), { timeout: 5000 }).toBe(true);
  expect((await redeem(brief.code)).status).toBe(401);
  const printed = (await world.muster(["devices", "pair", "Sofa"])).stdout;
  expect(printed).toContain("▀");
  const code = printed.split(`${nginx.origin}/#pair=`)[1].slice(0, 14);
  expect((await redeem("2222-2222-2222")).status).toBe(401);
  expect((await at().ask("/auth/session", { code })).status).toBe(401);
  const both = await Promise.all([1, 2].map(() => redeem(code.toLowerCase().replaceAll("-", " "))));
  expect(both.map(({ status }) => status).sort()).toEqual([200, 401]);
  const { token } = both.find(({ status }) => status === 200).json;
  expect((await at(token).ask("/api/device")).json.device).toMatchObject({ name: "Sofa", rights: "decide" });
  const database = join(world.state, "private/muster.db");
  for (const file of [database, `${database}-wal`]) expect(readFileSync(file).includes(token)).toBe(false);

  // A proxy that puts Muster's own address in Host makes nobody local.
  await server.api("/devices/address", { address: nginx.bare });
  expect((await at(token).ask("/api/home")).status).toBe(403);
  expect((await at(undefined, nginx.bare).ask("/auth/session", link)).status).toBe(401);
  expect((await at(server.token, nginx.bare).ask("/api/links", {})).status).toBe(401);
  expect(await at(server.token, nginx.bare).connect()).toBeNull();
  const second = await pair({ name: "sofa" }, nginx.bare);
  expect((await at(second, nginx.bare).ask("/api/settings")).status).toBe(403);
  const socket = await at(second, nginx.bare).connect();
  const closed = heard(socket, "disconnect");
  await server.api("/devices/address", { address: null });
  expect(await closed).toBe("io server disconnect");
  await server.api("/devices/address", { address: nginx.origin });

  // A server on another port tells open pages where it is, with a sign-in code, which no device may get.
  await at(token).connect();
  await expect.poll(() => existsSync(join(world.state, "private/browsers"))).toBe(true);
  server.child.kill("SIGKILL");
  await server.child;
  const moved = await world.serve();
  const stray = io(server.origin, { transports: ["websocket"], auth: { token }, reconnection: false, forceNew: true });
  const first = Promise.race(["moved", "disconnect", "connect_error"].map((event) => heard(stray, event)));
  expect(await first).toBe("io server disconnect");
  await moved.close();
  const next = await world.serve(["--port", server.port]);
  expect((await at(token).ask("/api/home")).status).toBe(200);
  const left = JSON.parse((await world.muster(["devices", "revoke", "SOFA", "--json"])).stdout).devices;
  expect(left.map(({ name }) => name)).toEqual(["sofa 2"]);
  expect((await at(token).ask("/api/home")).status).toBe(401);
  expect((await at(second).ask("/api/home")).status).toBe(200);

  const db = new Database(database);
  db.prepare(`UPDATE "Settings" SET data = substr(data, 2) WHERE id = 'devices'`).run();
  db.close();
  expect((await at(second).ask("/api/home")).status).toBe(403);
  expect((await at(second, next.origin).ask("/api/home")).status).toBe(401);
  expect(await next.api("/faults")).toMatchObject([{ fix: expect.stringContaining("No device gets in") }]);
});

test("a device decides and lands under its name, and does nothing more without full rights", async ({ world }) => {
  const { server, nginx, at, pair } = await behindNginx(world);
  await server.api("/devices/address", { address: nginx.origin });
  const posted = [];
  const hook = createServer(async (request, response) =>
    response.end(void posted.push(JSON.parse(await text(request)))),
  );
  await once(hook.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void hook.close());
  await server.api("/settings", { webhook: `http://127.0.0.1:${hook.address().port}/`, afterSeconds: 0 });
  const repo = world.repo({ "check.sh": "#!/bin/sh\n", ".muster/muster.yaml": "checks: { calm: ./check.sh }" });
  const builder = [write("page.html", "<h1>Hello</h1>\n"), { shell: "git push" }, { claim: { summary: "A page" } }];
  const id = await server.launch(repo, { builder, oracle: [pass] });
  const token = await pair({ name: "Sofa" });
  const [phone, tablet] = [at(token), at(await pair({ name: "Tablet", rights: "full" }))];
  const { call } = await server.need(id, "approval");

  await expect.poll(() => posted[0]?.needs[0].url, { timeout: 20_000 }).toBe(`${nginx.origin}/run/?id=${id}`);
  await server.api("/morning/send", {});
  expect(posted.at(-1).digest.url).toBe(`${nginx.origin}/morning/`);

  const routes = ownerApp({} as never, { port: 0 } as never)
    .routes.filter(({ path }) => /^\/api\/(?!\*|health)/.test(path))
    .map(({ method, path }) => `${method} ${path}`);
  const closedTo = (rights) => routes.filter((line) => !mayUse(rights, line));
  expect(closedTo("decide")).toEqual(
    expect.arrayContaining(["POST /api/runs", "POST /api/queue", "POST /api/settings"]),
  );
  expect(closedTo("full")).toEqual(expect.arrayContaining(["POST /api/links", "POST /api/devices/pairing"]));
  for (const [page, rights] of [
    [phone, "decide"],
    [at(token, server.origin), "decide"],
    [tablet, "full"],
  ] as const) {
    for (const line of closedTo(rights)) {
      const [method, path] = line.replace(":run", id).replace(":seat", "builder").replace(":id", "Sofa").split(" ");
      const { json } = await page.ask(path, method === "POST" ? {} : undefined);
      expect([line, json.error]).toEqual([line, expect.stringContaining("may not do this")]);
    }
  }
  expect((await tablet.ask("/api/settings")).status).toBe(200);

  // A socket's events are handled in order, so each screen shows that what was sent before it has been dealt with.
  const socket = await phone.connect();
  const screen = (view) => {
    socket.emit("terminal:attach", { view, runId: id, seat: "builder", direct: true });
    return new Promise((resolve) => socket.on("terminal", (to, frame) => to === view && resolve(frame)));
  };
  const { cols, type } = await screen("first");
  expect(type).toBe("screen");
  socket.emit("terminal:input", "first", "too-early").emit("terminal:resize", "first", 50, 10);
  await screen("second");
  await server.api("/devices/Sofa/rights", { rights: "full" });
  socket.emit("terminal:input", "first", "now-allowed");
  const terminal = openTerminal(server, id, "builder");
  await expect.poll(terminal.text, { timeout: 20_000 }).toContain("now-allowed");
  expect(terminal.text()).not.toContain("too-early");
  expect(await screen("third")).toMatchObject({ cols });
  await server.api("/devices/Sofa/rights", { rights: "decide" });

  const [poll, doomed] = [tablet.ask(`/api/runs/${id}/events?after=1000000`), await tablet.connect()];
  const closed = heard(doomed, "disconnect");
  await server.api("/devices/Tablet/revoke", {});
  expect(await closed).toBe("io server disconnect");
  // nginx's own answer, when Muster hangs up.
  expect((await poll).status).toBe(502);
  expect(await tablet.connect()).toBeNull();
  expect(socket.connected).toBe(true);

  await phone.ask(`/api/runs/${id}/calls/${call.id}/decision`, { decision: "deny" });
  const { claims } = await server.ended(id);
  const exported = (await phone.ask("/api/audit/export?q=sofa")).text.trim().split("\n");
  expect(exported.map((line) => JSON.parse(line))).toMatchObject([{ id: call.id, decider: "owner", device: "Sofa" }]);

  const file = `/runs/${id}/file?at=${claims[0].commit}&path=page.html`;
  expect((await phone.ask(`/api${file}`)).json).toEqual({ kind: "html", bytes: 15, text: "<h1>Hello</h1>\n" });
  const framed = new URL((await server.api(file)).url);
  expect(framed.port).not.toBe(server.port);
  expect((await phone.ask(framed.pathname)).text).not.toContain("Hello");
  const download = await phone.ask(`/api${file.replace("file", "download")}`);
  expect(download.headers["content-type"]).toBe("application/octet-stream");

  expect((await phone.ask("/api/landings", {})).json).toEqual({ landed: [id], left: [] });
  const { events } = await server.api(`/runs/${id}/events`);
  expect(events.filter(({ device }) => device === "Sofa").map(({ type }) => type)).toEqual([
    "call.denied",
    "run.landed",
  ]);
});
