// What every runtime's own test of a real launch expects.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { expect } from "vitest";
import { RUNTIMES } from "../../server/runtimes/runtimes";

const callsOf = async ({ server, id }) => (await server.api(`/runs/${id}/calls`)).toReversed();
export const notAllowed = async (agent) =>
  (await callsOf(agent)).filter(({ state }) => state !== "allowed").map(({ tool }) => tool);

/** The tools that Muster maps to no action, beside those that are `unmapped` on purpose. `more` completes their input. */
export function unclassified(runtime, tools, unmapped = [], more = {}) {
  const input = { command: "*** Add File: a", path: "a", to: "helper", ...more };
  expect(tools.length).toBeGreaterThan(6);
  return tools.filter((tool) => RUNTIMES[runtime].action(tool, input).kind === "other" && !unmapped.includes(tool));
}

/** Fails the agent's requests with an overload, and then with a lost connection. Gives a request from after that. */
export async function expectToOutlastOutage(agent) {
  let fail = ({ response }) =>
    response
      .writeHead(529, { "content-type": "application/json" })
      .end('{"error":{"type":"overloaded_error","message":"Overloaded"}}');
  const answered = (async () => {
    for (;;) {
      const request = await agent.asked();
      if (!fail) return request;
      fail(request);
    }
  })();
  const waitsAfter = (tries) =>
    agent.seat(({ state, providerWait }) => state === "quota" && providerWait.tries === tries);
  expect((await waitsAfter(0)).providerWait).toMatchObject({ kind: "outage", pauseMs: 5000 });
  fail = ({ response }) => response.destroy();
  expect((await waitsAfter(1)).providerWait).toMatchObject({ kind: "outage", pauseMs: 10_000 });
  fail = null;
  await agent.server.api(`/runs/${agent.id}/seats/builder/retry`, {});
  const request = await agent.after(await answered, agent.shell("true"));
  expect(await agent.seat(({ providerWait }) => !providerWait)).toMatchObject({ trouble: null, reminders: 0 });
  return request;
}

/** Under bubblewrap a seat has a /tmp of its own. `read` is the program's call that reads a file, if it has one. */
export async function expectOneTmp(world, agent, request, read?) {
  if (process.platform !== "linux") return;
  const path = `/tmp/${basename(world.dir).slice(-6)}-note.txt`;
  const written = await agent.after(request, agent.write(path, "six times seven"));
  const shown = await agent.after(written, agent.shell(`tr a-z A-Z < ${path}; echo "$((6 * 7))-written" > ${path}`));
  expect(shown.body).toContain("SIX TIMES SEVEN");
  expect(existsSync(path)).toBe(false);
  if (read) expect((await agent.after(shown, read(path))).body).toContain("42-written");
}
