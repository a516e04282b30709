import { expect } from "vitest";
import { claim, fix, pass, SUM } from "./support/projects";
import { test } from "./support/test";

test("an imported team is written to the repository, and ships in a rehearsal", async ({ world }) => {
  const members = ["shop-chief", "shop-builder", "shop-oracle"].map((id) => ({ id, rooms: ["floor"] }));
  const repo = world.repo({ ...SUM, "old/shop.json": JSON.stringify({ schema: "zob.zteam.v1", id: "shop", members }) });
  const { stdout } = await world.muster(["import", "shop.json", "--write", "--json"], { cwd: `${repo}/old` });
  expect(JSON.parse(stdout)).toMatchObject({ kind: "team", value: { name: "shop" } });

  const run = await world.rehearse(repo, { "shop-builder": [fix, claim], "shop-oracle": [pass] }, "--team", "shop");
  expect(run).toMatchObject({ outcome: "ship" });
});
