import { expect } from "vitest";
import { SHIPS, SUM } from "./support/projects";
import { test } from "./support/test";

test("a script for one builder plays for every attempt, and launches that cannot be ranked are refused", async ({
  shared: world,
}) => {
  const repo = world.repo(SUM);
  const result = await world.rehearse(repo, SHIPS, "--attempts", "2");
  expect(result).toMatchObject({ outcome: "ship", attempt: 1, exitCode: 0 });
  expect(result.stderr).toContain("Attempt 1 goes to the oracle. Attempt 1 equals attempt 2");
  expect((await world.muster(["attempts", result.run, "--diff", "2"])).stdout).toContain("+export const sum");
  expect(await world.rehearse(repo, SHIPS, "--attempts", "0")).toMatchObject({ exitCode: 2 });

  const server = await world.serve();
  const launch = (more, where = repo) => server.launch(where, SHIPS, { attempts: 2, ...more });
  await expect(launch({ attempts: 1000 })).rejects.toThrow(/^400 .*from 1 to 8/s);
  await expect(launch({ question: true })).rejects.toThrow("A question has no proof");
  await expect(launch({ team: "planned" })).rejects.toThrow("divides it into tasks");
  await expect(launch({}, world.repo({ "a.txt": "" }))).rejects.toThrow("has no check");
  await expect(server.api(`/runs/${result.run}/pick`, { attempt: 3 })).rejects.toThrow("has no attempt 3");
});
