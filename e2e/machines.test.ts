// Where checkouts go by default, and what a user other than root meets.
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { claim, fix, pass, SUM, wait, write } from "./support/projects";
import { test, toolResults } from "./support/test";

const LOCK = "mkdir -p out/deep && touch out/deep/a $TMPDIR/a && chmod 0 out/deep && chmod 555 out $TMPDIR $1";

test("by default no checkout's path has a hidden folder or a space, and read-only folders in them break nothing", async ({
  world,
}) => {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "home-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  cpSync(world.home, home, { recursive: true });
  world.env.HOME = home;
  delete world.env.MUSTER_HOME;
  // Without these, root is held to a folder's mode as any user is.
  if (process.getuid?.() === 0) world.prefix.push("setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner");
  const state = join(
    home,
    process.platform === "darwin" ? "Library/Application Support/muster" : ".local/share/muster",
  );
  const other = join(home, "muster-worktrees/work/other/seats/builder");
  mkdirSync(join(home, "muster-worktrees"), { mode: 0o700 });
  world.write(other, { "theirs.txt": "not yours" });
  const repo = world.repo({
    ...SUM,
    ".gitignore": "out\n",
    "lock.sh": LOCK,
    "peek.cjs": `console.log("seen:", require("node:fs").existsSync(${JSON.stringify(join(other, "theirs.txt"))}));`,
    ".muster/muster.yaml": `checks:\n  test: '! echo "$PWD$TMPDIR" | grep -E "/[.]| " && node --test && sh lock.sh'\n`,
  });
  const server = await world.serve();
  const builder = [{ shell: "pwd" }, { shell: `cat ${other}/theirs.txt` }, { shell: "node peek.cjs" }];
  const oracle = [{ shell: "sh lock.sh test" }];
  const script = {
    builder: [...builder, fix, { shell: "sh lock.sh" }, claim, wait, write("test/more.test.js", ""), claim],
    oracle: [...oracle, { verdict: { result: "FAIL", summary: "Add a test", blocking: ["No test"] } }, wait, pass],
  };
  const id = await server.launch(repo, script, { unattended: true });
  const run = await server.ended(id);
  const [where, read, peeked] = toolResults({ state }, id, "builder");
  const work = join(home, "muster-worktrees/work", id);

  expect(where.trim()).toBe(join(work, "seats/builder"));
  expect(read).toContain("another agent's workspace");
  expect(peeked).toContain("seen: false");
  expect(run.verdicts.map(({ result }) => result)).toEqual(["FAIL", "PASS"]);
  await server.api(`/runs/${id}/archive`, {});
  expect(existsSync(work)).toBe(false);
  await server.close();
});
