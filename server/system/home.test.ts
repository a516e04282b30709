import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { cacheEnv } from "../workspace/sandbox/caches";
import { homePath, openHome, workRootOf } from "./home";

let dir = "";
beforeEach(() => {
  dir = realpathSync(mkdtempSync(join(tmpdir(), "home-")));
  vi.stubEnv("HOME", dir);
  vi.stubEnv("MUSTER_HOME", "");
  vi.stubEnv("XDG_DATA_HOME", join(dir, ".local/share"));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(dir, { recursive: true });
});

// On macOS the default state folder is worked out once, from the real home folder.
const onLinux = test.runIf(process.platform === "linux");

onLinux("a run with worktrees in the default state folder keeps them there, and a new one does not", () => {
  mkdirSync(join(openHome().root, "work/old"), { recursive: true });
  const home = openHome();
  expect(home.worktree("old", "builder")).toBe(join(home.root, "work/old/seats/builder"));
  expect(home.worktree("new", "builder")).toBe(join(dir, "muster-worktrees/work/new/seats/builder"));
});

onLinux("a home folder with a space does not get into a checkout's path", () => {
  vi.stubEnv("HOME", join(dir, "Ada L"));
  expect(workRootOf(homePath())).toMatch(/^\/var\/tmp\/muster-\w+$/);
});

test("a chosen state folder holds its own worktrees, and with a space still gives Maven its cache", () => {
  const home = openHome(join(dir, "my state"));
  const cache = home.cache("/repo");
  const [option = ""] = `${cacheEnv(cache, home.npmrc).MAVEN_OPTS}`.split(" ").slice(-1);
  mkdirSync(join(cache, "maven"));
  expect(home.workRoot).toBe(home.root);
  expect(realpathSync(option.replace("-Dmaven.repo.local=", ""))).toBe(join(cache, "maven"));
});
