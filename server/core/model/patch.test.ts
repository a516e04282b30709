import { expect, test } from "vitest";
import { patchedFiles, withPatchedPaths } from "./patch";

test("a name is read to the end of its line, whatever other breaks it holds", () => {
  const patch = "*** Add File: a\r/../../b\r\n+x\n\u0085*** Delete File: c\u2028d\n";
  expect(patchedFiles(patch)).toEqual({ written: ["a\r/../../b", "c\u2028d"], deleted: ["c\u2028d"] });
});

test("only the name is moved, also where its letters stand earlier in the line", () => {
  expect(withPatchedPaths("*** Update File: a\r\n", (path) => `/w/${path}`)).toBe("*** Update File: /w/a\r\n");
});
