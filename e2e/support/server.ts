// A running `muster`, and its API as the owner.
import { on } from "node:events";
import { setTimeout as delay } from "node:timers/promises";

/** `args` go before `--no-open`; with no `--port` among them, any free one is used. */
export async function serve(world, args) {
  const child = world.muster([...args, ...(args.includes("--port") ? [] : ["--port", "0"]), "--no-open"]);
  let printed = "";
  for await (const [chunk] of on(child.stdout, "data", { close: ["close"] })) {
    printed += chunk;
    if (/#code=\S+\n/.test(printed)) break;
  }
  const link = /http:\S+/.exec(printed)?.[0];
  if (!link) throw new Error(`muster printed no link: ${(await child).stderr}`);
  const { origin, port, hash, searchParams } = new URL(link);
  const session = await fetch(`${origin}/auth/session`, {
    method: "POST",
    body: JSON.stringify({ code: hash.slice(6) }),
  });
  const { token } = await session.json();

  /** A GET or, with a body, a POST. A refusal is thrown as its cause and fix. */
  async function api(path, body?, headers = {}) {
    const response = await fetch(`${origin}/api${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: body && JSON.stringify(body),
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(`${response.status} ${answer.error} ${answer.fix}`);
    return answer;
  }

  /** Follows the run's events until `look` finds something in it. */
  async function until(id, look) {
    for (let after = 0; ; ) {
      const { run } = await api(`/runs/${id}`);
      const found = await look(run);
      if (found) return found;
      const { events } = await api(`/runs/${id}/events?after=${after}`);
      if (run.closed && events.length === 0 && !run.checks.some(({ endedAt }) => !endedAt)) {
        throw new Error(`The run ended before ${look} held: ${JSON.stringify(run, null, 1)}`);
      }
      after = events.at(-1)?.seq ?? after;
    }
  }

  async function stopRuns() {
    for (const { id } of (await api("/home")).runs) await api(`/runs/${id}/stop`, {});
  }

  return {
    child,
    origin,
    port,
    token,
    api,
    until,
    /** The run that the printed link leads to, if it leads to one. */
    run: searchParams.get("id"),
    /** A fresh link that signs a browser in on `page`. */
    link: async (page = "/") => `${origin}${page}#code=${(await api("/links", {})).code}`,
    /** Launches a rehearsal, and gives the run's id. */
    launch: async (repo, script, more = {}) =>
      (await api("/runs", { repo, goal: "Fix the bug", rehearsal: world.yaml(script), ...more })).id,
    /** Queues one goal, and gives its run's id once it has one. */
    async queue(input) {
      const [{ id }] = (await api("/queue", input)).added;
      const runOf = async () => (await api("/queue")).entries.find((entry) => entry.id === id).run;
      while (!(await runOf())) await delay(50);
      return runOf();
    },
    /** Waits until the run needs the owner for something of this kind. */
    need: (id, kind) =>
      until(id, async () => (await api("/home")).needs.find((need) => need.runId === id && need.kind === kind)),
    ended: (id) => until(id, (run) => run.closed && run),
    stopRuns,
    async close() {
      if (child.exitCode !== null || child.signalCode !== null) return;
      await api("/queue/pause", { paused: true });
      await stopRuns();
      child.kill();
      await child;
    },
  };
}
