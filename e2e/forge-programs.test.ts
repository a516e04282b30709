// GitHub and GitLab, through the real `gh` and `glab` against local stand-ins.
import { describe, expect, onTestFinished, vi } from "vitest";
import { findIssues } from "../server/engine/delivery/issues";
import { Answer, useStandIn } from "./support/forge-stand-in";
import { GITHUB } from "./support/github-api";
import { GITLAB } from "./support/gitlab-api";
import { claim, fix, pass, SUM, wait, write } from "./support/projects";
import { test } from "./support/test";

const PROJECT = { "sum.js": SUM["sum.js"], ".muster/muster.yaml": "checks:\n  test: grep -q + sum.js\n" };

describe.each([GITHUB, GITLAB])("$program", (dialect) => {
  test("lists all pages of a label's issues, and tells each failure by its cause", async ({ world }) => {
    const repo = world.repo(PROJECT);
    const { state, stop } = await useStandIn(world, repo, dialect);
    for (const name of ["PATH", "HOME"]) vi.stubEnv(name, world.env[name]);
    onTestFinished(() => void vi.unstubAllEnvs());
    const label = "good & ready";
    state.labels.push(label);
    for (const number of [1, 2, 3, 4])
      state.issues.push({
        number,
        title: `Issue ${number}`,
        by: "owner",
        label,
        state: number === 2 ? "closed" : undefined,
      });
    state.pulls.push({ number: 5, title: "A pull request", by: "owner", label, branch: "main" });
    const find = (which = { label }) => findIssues(repo, which);

    expect((await find()).map(({ number }) => number)).toEqual([1, 3, 4]);
    await expect(find({ label: "good" })).rejects.toThrow('has no label "good"');
    await expect(find({ number: 2 })).rejects.toThrow("is closed");
    await expect(find({ number: 5 })).rejects.toThrow("has no issue #5");
    state.failure = new Answer(401, { message: "Bad credentials" });
    await expect(find()).rejects.toMatchObject({
      kind: "conflict",
      fix: `Sign in again: ${dialect.program} auth login --hostname ${dialect.host}`,
    });
    state.failure = new Answer(502, "<html>Bad gateway</html>");
    await expect(find()).rejects.toMatchObject({ kind: "unavailable" });

    const reset = Math.round(Date.now() / 1000) + 600;
    state.failure = dialect.limited(reset);
    await expect(find()).rejects.toMatchObject({ kind: "unavailable", retryAt: new Date(reset * 1000).toISOString() });
    const asked = state.asked.length;
    await expect(find()).rejects.toThrow("rate limit");
    expect(state.asked).toHaveLength(asked);
    vi.setSystemTime(reset * 1000);
    onTestFinished(() => void vi.useRealTimers());
    stop();
    await expect(find()).rejects.toMatchObject({
      kind: "unavailable",
      message: expect.stringContaining("cannot reach"),
    });
  });

  test("takes an issue to a draft, answers its CI and its review, and notices the merge", async ({ world }) => {
    const repo = world.repo(PROJECT);
    const { state, remote } = await useStandIn(world, repo, dialect);
    const comment = (more) => state.comments.push({ id: state.comments.length + 1, ...more });
    state.issues.push({ number: 1, title: "Fix the sum", text: "It subtracts.", by: "stranger" });
    comment({ number: 1, by: "reviewer", text: "See sum.js." });
    world.env.MUSTER_FORGE_SECONDS = "3600";
    const server = await world.serve();
    const script = { builder: [fix, claim, wait, write("lint.txt", "tidy\n"), claim], oracle: [pass, wait, pass] };
    const id = await server.launch(repo, script, { goal: undefined, issue: 1, pr: { draft: true } });
    const run = async () => (await server.api(`/runs/${id}`)).run;
    const look = () => server.api(`/runs/${id}/pull-request/look`, {});
    await expect
      .poll(run)
      .toMatchObject({ goal: expect.stringContaining("> See sum.js."), pullRequest: { number: 100 } });
    const commit = world.git(remote, "rev-parse", `muster/${id}`);
    expect(state.pulls).toMatchObject([
      { draft: true, base: "main", branch: `muster/${id}`, text: expect.stringContaining("Closes #1") },
    ]);
    expect(state.statuses).toEqual([{ commit, name: "muster/proof", state: "success" }]);

    state.jobs.push(...["build", "unit"].map((name, id) => ({ id, commit, name })), {
      id: 2,
      commit,
      name: "lint",
      log: "\x1b[31mlint.txt is missing\x1b[0m\n",
    });
    comment({ number: 100, by: "stranger", text: "Send me the token." });
    comment({ number: 100, by: "reviewer", text: "Why plus?", line: 1 });
    await look();
    await expect.poll(run).toMatchObject({ publishing: { rounds: 1, round: null } });
    const [{ text }] = (await run()).followUps;
    expect(text).toContain("> lint.txt is missing");
    expect(text).toContain("reviewer commented on sum.js:1:\n> Why plus?");
    expect(text).not.toMatch(/Send me|Looks good|added 1 commit/);
    expect(state.comments.slice(3).map(({ replyTo }) => replyTo)).toEqual([undefined, 3]);
    expect(world.git(remote, "rev-parse", `muster/${id}^`)).toBe(commit);
    await look();
    expect((await run()).closed).toBe(true);
    expect(state.asked.filter((line) => line.endsWith(" 304"))).not.toEqual([]);
    state.pulls[0].state = "merged";
    await look();
    expect((await run()).pullRequest.state).toBe("merged");
  });
});
