// One real agent program in a run that is no rehearsal, with the test as its model.
import { EventEmitter, on } from "node:events";
import { text } from "node:stream/consumers";
import { RuntimeName } from "../../server/core/model/team";
import { PROGRAMS } from "./programs/programs";
import { SUM } from "./projects";
import { useProgram, useProvider } from "./provider";

export const RUNTIMES = RuntimeName.options;
/** The tags of a test that each runtime takes. It also tests the engine, so on Pi, the quickest, it always runs. */
export const slowUnlessPi = (runtime) => (runtime === "pi" ? [] : [runtime]);
const USAGE = [1000, 50];
const MODEL_ROUTE = /\/(completions|messages|responses)(\?|$)|generateContent/i;

/** `agent` and `others` go into the team file, and `prepare` may change the user's settings before the launch. */
export async function drive(
  world,
  runtime,
  { files = {}, agent = {}, others = {}, launch = {}, queued = false, prepare = (_repo) => {} } = {},
) {
  let dialect = PROGRAMS[runtime];
  useProgram(world, runtime);
  const repo = world.repo({ ...SUM, ".muster/muster.yaml": "checks: {}", ...files });
  const arrivals = new EventEmitter();
  const [own, delegated] = [on(arrivals, "own"), on(arrivals, "delegated")];
  let calls = 0;

  await useProvider(
    world,
    async (request, response) => {
      const body = await text(request);
      if (!MODEL_ROUTE.test(request.url)) return response.writeHead(404).end();
      const parsed = JSON.parse(body);
      const reply = async (move, usage = USAGE) => {
        const answer = dialect.answer({ id: `call_${++calls}`, ...move }, { ...parsed, url: request.url }, usage);
        response.writeHead(200, { "content-type": answer.headers.get("content-type") }).end(await answer.text());
      };
      const isDelegated = dialect.isDelegated?.(request, body);
      // What has no kickoff or review in it is a request for a title or the like.
      if (!isDelegated && !/<(kickoff|review) \w+=/.test(body)) return reply({ say: "Title" });
      arrivals.emit(isDelegated ? "delegated" : "own", { body, reply, response });
    },
    repo,
  );
  await prepare(repo);
  const team = world.yaml({ name: "one", agents: { builder: { mode: "implement", runtime, ...agent }, ...others } });
  const server = await world.serve();
  const input = { repo, goal: "Fix the bug", team, ...launch };
  const id = queued ? await server.queue(input) : (await server.api("/runs", input)).id;

  const driven = {
    ...dialect,
    server,
    id,
    repo,
    /** From now on the requests come from this program. */
    speakWith(next) {
      dialect = PROGRAMS[next];
      Object.assign(driven, dialect);
    },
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
