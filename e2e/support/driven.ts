// One real agent program in a run that is no rehearsal, with the test as its model.
import { EventEmitter, on } from "node:events";
import { text } from "node:stream/consumers";
import { RuntimeName } from "../../server/core/model/team";
import { chatAnswer, messagesAnswer, responsesAnswer } from "../../server/runtimes/rehearsal/answers";
import { SUM } from "./projects";
import { useProvider } from "./provider";

export const RUNTIMES = RuntimeName.options;
/** The tags of a test that each runtime takes. It also tests the engine, so on Pi, the quickest, it always runs. */
export const slowUnlessPi = (runtime) => (runtime === "pi" ? [] : [runtime]);
const USAGE = [1000, 50];

const script = (tool, input) => ({
  tool: "exec",
  input: `text(JSON.stringify(await tools.${tool}(${JSON.stringify(input)})));`,
});

/** How each program's model spells a call, and is answered. */
const DIALECTS = {
  pi: {
    answer: (reply, _, usage) => chatAnswer(reply, usage),
    shell: (command) => ({ tool: "bash", input: { command } }),
    write: (path, content) => ({ tool: "write", input: { path, content } }),
    mcp: (server, tool, input) => ({ tool: server === "muster" ? tool : `mcp__${server}__${tool}`, input }),
  },
  claude: {
    answer: (reply, { model }, usage) => messagesAnswer(reply, model, usage),
    shell: (command) => ({ tool: "Bash", input: { command } }),
    write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
    mcp: (server, tool, input) => ({ tool: `mcp__${server}__${tool}`, input }),
    delegate: (prompt) => ({ tool: "Agent", input: { description: "Help", prompt, subagent_type: "general-purpose" } }),
  },
  codex: {
    answer: (reply, _, usage) => responsesAnswer(reply, usage),
    shell: (cmd) => script("exec_command", { cmd, login: false, yield_time_ms: 30_000 }),
    write: (path, content) =>
      script("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch`),
    mcp: (server, tool, input) => script(`mcp__${server}__${tool}`, input),
    delegate: (message) => ({
      tool: "spawn_agent",
      namespace: "collaboration",
      input: { task_name: "help", message, fork_turns: "none" },
    }),
  },
};

/** `agent` goes into the team file, and `prepare` may change the user's settings before the launch. */
export async function drive(
  world,
  runtime,
  { files = {}, agent = {}, launch = {}, queued = false, prepare = (_repo) => {} } = {},
) {
  const dialect = DIALECTS[runtime];
  const repo = world.repo({ ...SUM, ".muster/muster.yaml": "checks: {}", ...files });
  const arrivals = new EventEmitter();
  const [own, delegated] = [on(arrivals, "own"), on(arrivals, "delegated")];
  let calls = 0;

  const provider = await useProvider(
    world,
    async (request, response) => {
      const body = await text(request);
      if (!/\/(completions|messages|responses)(\?|$)/.test(request.url)) return response.writeHead(404).end();
      const parsed = JSON.parse(body);
      const reply = async (move, usage = USAGE) => {
        const answer = dialect.answer({ id: `call_${++calls}`, ...move }, parsed, usage);
        response.writeHead(200, { "content-type": "text/event-stream" }).end(await answer.text());
      };
      const isDelegated = "x-claude-code-agent-id" in request.headers || "x-openai-subagent" in request.headers;
      // What has no kickoff or review in it is a request for a title or the like.
      if (!isDelegated && !/<(kickoff|review) \w+=/.test(body)) return reply({ say: "Title" });
      arrivals.emit(isDelegated ? "delegated" : "own", { body, reply, response });
    },
    repo,
  );
  await prepare(repo);
  const team = world.yaml({ name: "one", agents: { builder: { mode: "implement", runtime, ...agent } } });
  const server = await world.serve();
  const input = { repo, goal: "Fix the bug", team, ...launch };
  const id = queued ? await server.queue(input) : (await server.api("/runs", input)).id;

  const driven = {
    ...dialect,
    server,
    id,
    repo,
    provider,
    /** The model's next request: `body` is the whole conversation. */
    asked: async () => (await own.next()).value[0],
    delegateAsked: async () => (await delegated.next()).value[0],
    /** Answers a request, and gives the one after it. */
    after: (request, move) => request.reply(move).then(driven.asked),
    seat: (look) => driven.server.until(id, ({ seats: [seat] }) => look(seat) && seat),
    tell: (context, more = {}) => driven.server.api(`/runs/${id}/messages`, { to: "builder", context, ...more }),
    async decide(decision, note?) {
      const { call } = await driven.server.need(id, "approval");
      await driven.server.api(`/runs/${id}/calls/${call.id}/decision`, { decision, note });
      return call;
    },
    /** Ends the turn with a question to the owner, so that no reminder follows. */
    async rest(request) {
      await (await driven.after(request, dialect.mcp("muster", "send", { to: "owner", ask: "What next?" }))).reply({
        say: "Waiting.",
      });
      return driven.seat(({ state }) => state === "idle");
    },
  };
  return driven;
}
