import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { drive } from "./support/driven";
import { test } from "./support/test";

test("a file that is attached to a message reaches the agent's file tool and its shell, and asks nothing", async ({
  world,
}) => {
  const agent = await drive(world, "pi");
  await agent.rest(await agent.asked());
  const file = join(world.dir, "crash log; (1).txt");
  writeFileSync(file, "six times seven");
  expect((await world.muster(["message", "See the log", "--attach", file])).exitCode).toBe(0);
  const told = await agent.asked();
  const path = /<file name=\\"crash-log-1-.txt\\">([^<]+)/.exec(told.body)[1];
  const read = await agent.after(told, { tool: "read", input: { path } });
  expect(read.body).toContain("six times seven");
  expect((await agent.after(read, agent.shell(`tr a-z A-Z < '${path}'`))).body).toContain("SIX TIMES SEVEN");
  expect(await world.muster(["message", "Again", "--attach", "nothing.png"])).toMatchObject({ exitCode: 2 });
});
