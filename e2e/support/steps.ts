// Playing a builder's commands through a real launch, with the owner's decisions, and servers that count who reaches them.
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { toolResults } from "./test";

/** `at` is a host of the loopback, or the path of a socket. It answers each request with `name`. */
export async function listener(name, at = "127.0.0.1") {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    response.end(`${name}\n`);
  });
  await once(at.startsWith("/") ? server.listen(at) : server.listen(0, at), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { seen, port, host: `${at}:${port}`, url: `http://${at}:${port}` };
}

/**
 * Runs each command of `steps`, by name. `decisions` answer the approvals in the order in which they come.
 * Gives what each command printed, and the calls that asked.
 */
export async function playSteps(world, repo, steps, decisions = [], more = {}) {
  const server = await world.serve();
  const builder = [...Object.values(steps).map((shell) => ({ shell })), { send: { to: "owner", ask: "Done?" } }];
  const id = await server.launch(repo, { builder }, more);
  const asked = [];
  for (;;) {
    const isNext = ({ runId, kind }) => runId === id && ["approval", "message", "trouble"].includes(kind);
    const need = await server.until(id, async () => (await server.api("/home")).needs.find(isNext));
    if (need.kind === "message") break;
    const decision = need.call && decisions[asked.push(need.call) - 1];
    if (!decision) throw new Error(`Nobody expected this: ${JSON.stringify(need, null, 1)}`);
    await server.api(
      `/runs/${id}/calls/${need.call.id}/decision`,
      typeof decision === "string" ? { decision } : decision,
    );
  }
  const results = toolResults(world, id, "builder");
  return { id, server, asked, printed: Object.fromEntries(Object.keys(steps).map((name, at) => [name, results[at]])) };
}
