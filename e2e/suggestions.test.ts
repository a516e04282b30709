import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { chatAnswer } from "../server/runtimes/rehearsal/answers";
import { SUM } from "./support/projects";
import { useProvider } from "./support/provider";
import { test } from "./support/test";

test("a model suggests only once it is switched on, has no tools, and can name only what exists", async ({ world }) => {
  const requests = [];
  const given = { team: "crew", mode: "plan", profile: "high", reason: "It has many parts." };
  await useProvider(world, async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const team = JSON.stringify(body).includes("other bug") ? "nobody" : "crew";
    const say = JSON.stringify({ ...given, team, authorize: { commands: ["git push"] } });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(await chatAnswer({ say }).text());
  });
  const [repo, server] = [world.repo(SUM), await world.serve()];
  const suggest = (goal) => server.api("/suggestion", { repo, goal });
  const byRules = { team: "pair", mode: "implement", profile: "medium", by: "rules" };
  expect(await suggest("Fix the bug")).toMatchObject(byRules);
  expect(requests).toEqual([]);

  await server.api("/settings/suggestions", { suggestByModel: true });
  await server.api("/settings", { webhook: null });
  const [sound, unsound] = await Promise.all([suggest("Fix the bug"), suggest("Fix the other bug")]);
  expect(sound).toEqual({ ...given, by: "model" });
  expect(unsound).toMatchObject(byRules);
  expect(requests.map(({ tools = [] }) => tools)).toEqual([[], []]);
});
