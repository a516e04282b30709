// Runs in a seat's terminal: drives a session in OpenCode's server, and shows it there with OpenCode's own interface.
// OpenCode goes on without a plugin that fails to load, so neither a prompt nor a person reaches it before the plugin has spoken.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { isTeamTool } from "../../core/model/tools";
import { installed } from "../../system/install";
import { connectSeat, readSeatFile } from "../bridge/connection";
import { type Hooks, listen } from "../bridge/listener";
import { bridgedAgent, fail, takeTerminal } from "../bridge/member";
import type { ToolAnswer } from "../runtime";
import { signIns } from "./account";
import { toolNamer, unambiguous } from "./calls";
import { recordConversation } from "./conversation";
import { chooseModel, nameOf } from "./model";
import { openCalls } from "./open-calls";
import { holdPlugins, PROGRAM, startServer } from "./server";
import { DAY_MS } from "./settings";
import { followTurns } from "./turns";
import { reportUsage } from "./usage";
import type { Config, Input, Questions } from "./wire";
import { rememberSettings } from "./worktree";

type Answers = {
  [Name in keyof Questions]: (
    input: Parameters<Questions[Name]>[0],
    gone: AbortSignal,
  ) => Promise<ReturnType<Questions[Name]>>;
};

process.on("uncaughtException", fail);
const seat = readSeatFile();
const cwd = process.cwd();
const muster = connectSeat(seat);
const agent = bridgedAgent(muster, (): Promise<unknown> => server.post(`/session/${session}/abort`));
/** The kind of sub-agent in each session that has one. */
const delegates = new Map<string, string | undefined>();
/** By call, what goes to the model with its result. */
const news = new Map<string, string | undefined>();
const open = openCalls();
let mcpServers: string[] | undefined;
let isRestored = false;

const answers: Answers = {
  async loaded({ servers }) {
    mcpServers ??= servers;
    return null;
  },
  role: async ({ sessionID }) => (sessionID === session ? readFileSync(join(seat.state, "role.md"), "utf8") : null),
  async gate({ tool: name, args, sessionID, callID }, gone) {
    const { tool, input } = spell(name, args);
    const earlierEnded = open.add(sessionID, callID);
    // OpenCode runs the calls of one answer side by side, and a claim must see the edits before it.
    if (isTeamTool(tool)) await earlierEnded;
    const delegate = sessionID === session ? {} : { agent_id: sessionID, agent_type: delegates.get(sessionID) };
    const answer = await agent.gate(
      { tool_name: tool, tool_input: input, tool_use_id: callID, cwd, ...delegate },
      gone,
    );
    if (!answer.allow) {
      if (sessionID === session) await turns.addWaiting();
      return { refusal: answer.signal };
    }
    news.set(callID, answer.context);
    // The launcher's command goes to its folder by itself.
    return { args: answer.command ? { ...input, command: answer.command, workdir: cwd } : (answer.input ?? input) };
  },
  async ran({ sessionID, callID, ok }) {
    if (sessionID === session) await turns.addWaiting();
    return finish(callID, ok) ?? null;
  },
  team: ({ tool, args }, gone) => muster.ask<ToolAnswer>(`tools/${tool}`, { id: randomUUID(), input: args }, gone),
  // This comes before the model goes on by itself, and the event after any compaction.
  async compacted({ sessionID }) {
    if (sessionID !== session) return null;
    isRestored = true;
    await turns.add(await muster.compacted());
    return null;
  },
};

function finish(callID: string, ok: boolean): string | undefined {
  const text = news.get(callID);
  news.delete(callID);
  open.end(callID);
  agent.finish(callID, ok);
  return text;
}

function spell(tool: string, input: Input): { tool: string; input: Input } {
  return { tool: nameTool(tool), input: unambiguous(tool, input, cwd) };
}

const hooks = Object.entries(answers).map(([name, answer]): [string, Hooks[string]] => [
  name,
  async (input, gone) => ({ stdout: JSON.stringify(await answer(input as never, gone)) }),
]);
await listen(seat, muster, Object.fromEntries(hooks));

const given: Config = parse(process.env.OPENCODE_CONFIG_CONTENT ?? "") ?? {};
const noProxy = [process.env.no_proxy ?? process.env.NO_PROXY ?? [], "127.0.0.1"].flat().join(",");
const env = {
  ...process.env,
  // The plugin that is named last sees a call last, as it will run.
  OPENCODE_CONFIG_CONTENT: JSON.stringify({
    ...given,
    plugin: [...(given.plugin ?? []), pathToFileURL(installed("dist/opencode-plugin.js")).href],
  }),
  OPENCODE_SERVER_USERNAME: "muster",
  OPENCODE_SERVER_PASSWORD: randomUUID(),
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: String(DAY_MS),
  NO_PROXY: noProxy,
  no_proxy: noProxy,
};

const restoreSettings = rememberSettings(cwd);
process.once("exit", restoreSettings);
const server = await startServer(env, fail);
const ownTools = await server.get<string[]>("/experimental/tool/ids");
process.off("exit", restoreSettings);
restoreSettings();
if (!mcpServers)
  throw new Error(
    "Muster could not confirm that its gate is active in OpenCode, so the agent was given no work. OPENCODE_PURE or a managed setting may forbid plugins.",
  );
await holdPlugins(server);
const nameTool = toolNamer(mcpServers, ownTools);
const { model, windowOf } = await chooseModel(server, seat);

const sessionFile = join(seat.state, "session");
const earlier = existsSync(sessionFile) ? readFileSync(sessionFile, "utf8") : null;
// With a title of its own, OpenCode asks no model for one.
const { id: session } = await (earlier
  ? server.get<{ id: string }>(`/session/${earlier}`)
  : server.post<{ id: string }>("/session", { title: "Muster" }));
writeFileSync(sessionFile, session);

recordConversation(server, session, seat.state, spell);
reportUsage(server, session, muster, windowOf);
const turns = followTurns(server, session, model, agent);
server.events
  .on("session.created", ({ info }) => delegates.set(info.id, info.agent))
  // OpenCode asks only about a call that the gate has seen or will see.
  .on("permission.asked", ({ id }) => void server.post(`/permission/${id}/reply`, { reply: "once" }).catch(() => {}))
  .on("session.compacted", ({ sessionID }) => {
    if (sessionID !== session) return;
    if (!isRestored) void muster.compacted().then(turns.add);
    isRestored = false;
  })
  .on("session.status", ({ sessionID, status }) => status.type === "idle" && open.endAll(sessionID))
  // No hook follows a tool that throws.
  .on("message.part.updated", ({ part }) => {
    if (part.type === "step-finish") open.endAll(part.sessionID);
    const text = part.type === "tool" && part.state.status === "error" && finish(part.callID, false);
    if (text) void turns.add(text);
  });

let isShown = false;
/** The interface takes its model from the session's last prompt, so it starts once there is one. */
function show(): void {
  if (isShown) return;
  isShown = true;
  // By now the agent may have written settings for the interface, which can have plugins too.
  takeTerminal(PROGRAM, ["attach", server.url, "--session", session], {
    ...env,
    OPENCODE_DISABLE_PROJECT_CONFIG: "1",
  });
}

if (earlier) show();
agent.become({ type: "ready", model: nameOf(model), subscription: signIns()[model.providerID]?.type === "oauth" });
await agent.deliver(500_000, (text) => turns.hand(text).finally(show));
