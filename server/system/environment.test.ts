import { afterEach, expect, test, vi } from "vitest";
import { seatEnv } from "../workspace/seat-env";

afterEach(() => void vi.unstubAllEnvs());

test("an agent's program gets its model's key, and no forge's token", () => {
  const tokens = [
    "GITEA_TOKEN",
    "FORGEJO_TOKEN",
    "GH_TOKEN",
    "GH_ENTERPRISE_TOKEN",
    "GITHUB_TOKEN",
    "GITLAB_TOKEN",
    "GITLAB_ACCESS_TOKEN",
  ];
  for (const name of [...tokens, "COPILOT_GITHUB_TOKEN"]) vi.stubEnv(name, "made-up");
  const env = seatEnv({ temp: () => "/tmp" }, { id: "run", rehearsal: null }, "builder");
  expect(Object.keys(env).filter((name) => env[name] === "made-up")).toEqual(["COPILOT_GITHUB_TOKEN"]);
});

test("a file in the worktree never stands in for a program of the system", () => {
  vi.stubEnv("PATH", ".:/usr/bin:node_modules/.bin:/bin");
  const env = seatEnv({ temp: () => "/tmp" }, { id: "run", rehearsal: null }, "builder");
  expect(env.PATH).toBe("/usr/bin:/bin:.:node_modules/.bin");
});
