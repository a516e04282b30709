import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { verifyScript } from "./verify-script";

test.for([
  ["true\ntrue", true],
  ["cd /\nX=1\n# a comment\ntest $PWD$X = /1", true],
  ["cat <<EOF | grep -q 'é b'\né b\nEOF\n! false", true],
  ["if false; then\n  false\nfi\ntrue &&\n  true", true],
  ["false\ntrue", false],
  ["false; true", false],
  ["echo é\nfalse && true\ntrue", false],
  ["! true\ntrue", false],
  ["if true; then", false],
])("the Verify commands %j pass: %s", ([commands, passes]) => {
  expect(spawnSync("bash", ["-c", verifyScript(commands)]).status === 0).toBe(passes);
});
