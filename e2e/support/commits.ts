// A real repository for a unit test, removed when its file's tests end.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { git } from "../../server/workspace/git";
import { identityOf } from "../../server/workspace/snapshot";

export async function scratchRepo() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "repo-")));
  const repo = join(dir, "repo");
  afterAll(() => rmSync(dir, { recursive: true }));
  await git(dir, ["init", "-q", "repo"]);
  function write(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(repo, path)), { recursive: true });
      writeFileSync(join(repo, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
  }
  async function commit(files: Record<string, string>) {
    write(files);
    await git(repo, ["add", "-Af"]);
    await git(repo, ["commit", "-qm", "feat: more"], { env: identityOf("a") });
    return git(repo, ["rev-parse", "HEAD"]);
  }
  return { dir, repo, write, commit };
}
