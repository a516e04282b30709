import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { git } from "./git";
import { readBlob } from "./repository";

test("detection and provers read a committed file without its byte-order mark or CRLF", async () => {
  const repo = mkdtempSync(join(tmpdir(), "blob-"));
  onTestFinished(() => rmSync(repo, { recursive: true }));
  await git(repo, ["init", "--quiet"]);
  const blob = await git(repo, ["hash-object", "-w", "--stdin"], { input: "\uFEFFcafé\r\nb\r\n" });
  expect(await readBlob(repo, blob)).toBe("café\nb");
});
