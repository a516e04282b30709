import { readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { test } from "../../../e2e/support/test";
import { openHome } from "../../system/home";
import { endTree } from "../../system/process-tree";
import { networkOf, networkTreeOf } from "./namespaces";

test.runIf(process.platform === "linux")(
  "a record that a killed server left empty is made again",
  async ({ world }) => {
    const [home, run] = [openHome(world.state), { id: "run", startedAt: new Date().toISOString() }];
    onTestFinished(() => endTree(networkTreeOf(home, run, "builder")));
    world.write(home.shell("run", "builder"), { "network.json": "" });
    const holder = await networkOf(home, run, "builder");
    expect(readFileSync(home.shell("run", "builder", "network.json"), "utf8")).toBe(`${holder}`);
  },
);
