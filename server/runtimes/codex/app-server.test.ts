import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startAppServer } from "./app-server";

/** Like Codex, it leaves out the `jsonrpc` key. */
const STAND_IN = `#!${process.execPath}
const { WebSocketServer } = require(${JSON.stringify(createRequire(import.meta.url).resolve("ws"))});
const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () => console.error("ws://127.0.0.1:" + server.address().port));
server.on("connection", (socket) => socket.on("message", (data) => {
  const { id, method } = JSON.parse(data);
  const send = (message) => socket.send(JSON.stringify(message));
  if (method === "initialize") send({ id, result: {} });
  if (method === "bad") send({ id, error: { code: -1, message: "no" } });
  if (method === "notify") send({ method: "news", params: { text: "hi" } }), send({ id, result: {} });
}));`;

async function start() {
  const bin = mkdtempSync(join(tmpdir(), "codex-"));
  writeFileSync(join(bin, "codex"), STAND_IN, { mode: 0o755 });
  const server = await startAppServer([], "token", { PATH: bin }, () => {});
  onTestFinished(async () => {
    vi.useRealTimers();
    await server.stop();
    rmSync(bin, { recursive: true });
  });
  return server;
}

test("a notification is emitted by its method", async () => {
  const { call, events } = await start();
  const [news] = await Promise.all([once(events, "news"), call("notify", {})]);
  expect(news).toEqual([{ text: "hi" }]);
});

test("a refused call fails with Codex's words", async () => {
  await expect((await start()).call("bad", {})).rejects.toThrow("Codex refused bad: no");
});

test("a call that Codex never answers fails", async () => {
  const { call } = await start();
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  const unanswered = call("ignored", {});
  vi.runAllTimers();
  await expect(unanswered).rejects.toThrow("Codex did not answer ignored in 120 s.");
});
