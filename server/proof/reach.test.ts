import { expect, test } from "vitest";
import { reachOf } from "./reach";

test("a file that a check only looks at is not one that it runs", async () => {
  const command = "test -f out.txt && grep -c done log.txt && [ -r a.sh ] && node -r ./hook.js run.js";
  const { files } = await reachOf([command], [], async () => null);
  expect([...files].sort()).toEqual(["hook.js", "run.js"]);
});
