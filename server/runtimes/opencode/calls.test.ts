import { expect, test } from "vitest";
import { action, toolNamer, unambiguous } from "./calls";

const seen = (tool, input) => action(tool, unambiguous(tool, input, "/work"));

test("the gate sees the path that OpenCode will use", () => {
  expect(seen("read", { filePath: "~/a" })).toEqual({ kind: "read", path: "/work/~/a" });
  expect(seen("grep", { path: "link/../b" })).toEqual({ kind: "read", path: "/work/b", recursive: true });
  expect(seen("bash", { command: "ls", workdir: "." }).command).toBe("ls");
  expect(seen("bash", { command: "ls", workdir: "../a b" }).command).toBe("cd '/a b' && ls");
});

test("a patch names each of its files", () => {
  const patchText = "*** Update File: a\r\n*** Move to: e\r\n*** Delete File: ../c\r\n";
  expect(seen("apply_patch", { patchText })).toMatchObject({ also: ["/work/e", "/c"], deletes: ["/work/a", "/c"] });
});

test("an MCP server's name does not capture a tool of OpenCode's or of a server with a longer name", () => {
  const name = toolNamer(["apply", "db", "db.test"], ["apply_patch"]);
  expect(["apply_patch", "db_run", "db_test_run"].map(name)).toEqual([
    "apply_patch",
    "mcp__db__run",
    "mcp__db_test__run",
  ]);
});
