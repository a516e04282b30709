// Runs in a seat's terminal: drives a thread in Codex's app-server, and shows it there with Codex's own interface.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { connectSeat, readSeatFile } from "../bridge/connection";
import { listen } from "../bridge/listener";
import {
  approval,
  type BridgedAgent,
  bridgedAgent,
  denial,
  fail,
  sessionContext,
  type ToolUse,
  takeTerminal,
} from "../bridge/member";
import type { ToolAnswer } from "../runtime";
import { type AppServer, startAppServer } from "./app-server";
import { codexSettings, flags, mcpSettings, TOKEN_VARIABLE } from "./config";
import { reportEvents } from "./events";
import { messageToOwner } from "./to-owner";

type Hook = { key: string; command?: string; currentHash: string; trustStatus: string; enabled: boolean };

/** A batch that has not arrived this long after its turn ended was dropped with it. */
const STRANDED_MS = 1500;

process.on("uncaughtException", fail);
const seat = readSeatFile();
const muster = connectSeat(seat);
const agent: BridgedAgent = bridgedAgent(muster, () =>
  server.call("turn/interrupt", { threadId: thread.id, turnId: currentTurn() }),
);
const listener = await listen(seat, muster, {
  async gate(input, gone) {
    const answer = await agent.gate(input as ToolUse, gone);
    if (!answer.allow) return { stdout: JSON.stringify(denial(answer.signal)) };
    const message = messageToOwner(input as ToolUse);
    const sent = message && (await muster.ask<ToolAnswer>("tools/send", { id: randomUUID(), input: message }));
    const additionalContext = [answer.context, sent?.text].filter(Boolean).join("\n\n") || undefined;
    // An approval that rewrites nothing must not say "allow", which would count as a failure.
    const updatedInput = answer.command ? { command: answer.command } : answer.input;
    const rewrite = updatedInput && { permissionDecision: "allow" as const, updatedInput };
    return { stdout: JSON.stringify(approval({ ...rewrite, additionalContext })) };
  },
  async compacted(input) {
    const isOwn = (input as { session_id?: string }).session_id === thread.id;
    return isOwn ? { stdout: JSON.stringify(sessionContext(await muster.compacted())) } : {};
  },
});
const env = {
  ...process.env,
  [TOKEN_VARIABLE]: listener.token,
  ...(seat.rehearsal && { MUSTER_MODEL_TOKEN: seat.token }),
};

async function ownHooks(server: AppServer): Promise<Hook[]> {
  const { data } = await server.call<{ data: { hooks: Hook[] }[] }>("hooks/list", { cwds: [process.cwd()] });
  const commands = ["gate", "compacted"].map(listener.command);
  return (
    data[0]?.hooks.filter(({ command = "", key }) => commands.includes(command) && key.includes("<session-flags>")) ??
    []
  );
}

/** Only Muster's own hooks are trusted here, by hashes that a first start has to tell. */
async function startGated(): Promise<AppServer> {
  const settings = codexSettings(seat, listener);
  const first = await startAppServer(flags(settings), listener.token, env, fail);
  const hooks = await ownHooks(first);
  await first.stop();
  const trust = {
    "hooks.state": Object.fromEntries(
      hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash, enabled: true }]),
    ),
  };
  const server = await startAppServer(flags({ ...settings, ...trust }), listener.token, env, fail);
  const gate = (await ownHooks(server)).find(({ command }) => command === listener.command("gate"));
  if (gate?.enabled && gate.trustStatus === "trusted") return server;
  throw new Error(
    "Muster could not confirm that its gate is active in Codex, so the agent was given no work. A managed setting may forbid hooks.",
  );
}

const server = await startGated();
const threadFile = join(seat.state, "thread");
const earlier = existsSync(threadFile) ? readFileSync(threadFile, "utf8") : null;
const common = {
  cwd: process.cwd(),
  developerInstructions: readFileSync(join(seat.state, "role.md"), "utf8"),
  config: mcpSettings(seat),
};
const { thread, model } = await server.call<{ thread: { id: string }; model: string }>(
  earlier ? "thread/resume" : "thread/start",
  earlier ? { ...common, threadId: earlier, excludeTurns: true } : common,
);
const currentTurn = reportEvents(server, thread.id, model, muster, agent);

let isShown = false;
/** A thread can be opened elsewhere only once it has a message. */
function show(): void {
  if (isShown) return;
  isShown = true;
  writeFileSync(threadFile, thread.id);
  const own = flags({ check_for_update_on_startup: false, ...(seat.rehearsal && { "analytics.enabled": false }) });
  takeTerminal(
    "codex",
    [...own, "--remote", server.url, "--remote-auth-token-env", TOKEN_VARIABLE, "resume", thread.id],
    env,
  );
}

async function hand(text: string): Promise<boolean> {
  const id = randomUUID();
  let settle = (_confirmed: boolean): void => {};
  const onItem = ({ item }: { item: { clientId?: string } }): void => void (item.clientId === id && settle(true));
  let quiet = 0;
  const watch = setInterval(() => {
    quiet = currentTurn() ? 0 : quiet + 1;
    if (quiet > 2) settle(false);
  }, STRANDED_MS);
  server.events.on("item/completed", onItem);
  const confirmed = await new Promise<boolean>((resolve) => {
    settle = resolve;
    // It refuses while it compacts, for one.
    server
      .call("turn/start", { threadId: thread.id, input: [{ type: "text", text }], clientUserMessageId: id })
      .catch(() => delay(STRANDED_MS).then(() => resolve(false)));
  });
  clearInterval(watch);
  server.events.off("item/completed", onItem);
  if (confirmed) show();
  return confirmed;
}

if (earlier) show();
agent.become({ type: "ready", model });
await agent.deliver(500_000, hand);
