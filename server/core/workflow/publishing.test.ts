import { expect, test } from "vitest";
import { applied, followsUp, play } from "../../../e2e/support/played";
import { pullRequestEnded } from "../../engine/forge/ending";
import { reopened } from "../../engine/runs/follow-up";
import { commitStatus } from "../../report/forge-answers";
import { summarize } from "../api/summary";
import { Publishing } from "../model/forge";
import { headCommit } from "../proof/head";
import { needs } from "./needs";
import { awaitsPullRequest, isPushDue, needsServerForForge } from "./publishing";

const publishing = (more = {}) => Publishing.parse({ choices: { follow: true }, ...more });
const fault = (passes) => ({ error: "No", fix: "Mend it", passes, variable: null, at: new Date().toISOString() });
const kinds = (run) => needs(run).map(({ kind }) => kind);
const shipped = () => play({ unattended: true }).claims("builder").judges("oracle", "PASS");

function opened(more = {}) {
  const story = shipped();
  const pullRequest = {
    url: "https://forge.invalid/1",
    number: 1,
    state: "open",
    commit: headCommit(story.run),
    at: "2000-01-01T00:00:00.000Z",
  };
  return story.does(() => ({ facts: { pullRequest, publishing: publishing(more) } }));
}

test("nothing is due on a forge unless the owner chose it", () => {
  expect(isPushDue(shipped().run)).toBe(false);
  const unfollowed = opened({ choices: {} }).does(followsUp).claims("builder").judges("oracle", "PASS").run;
  expect(isPushDue(unfollowed)).toBe(false);
  expect(needsServerForForge(unfollowed)).toBe(false);
  expect(kinds(unfollowed)).toEqual(["finished"]);
});

test("a first pull request is awaited through the work and an outage, and not after a refusal or a failure", () => {
  const due = (run, more = {}) => ({ ...run, publishing: publishing({ due: true, ...more }) });
  expect(awaitsPullRequest(due(play().run))).toBe(true);
  expect(awaitsPullRequest(due(shipped().run, { fault: fault(true) }))).toBe(true);
  expect(kinds(due(shipped().run, { fault: fault(true) }))).toEqual([]);
  expect(awaitsPullRequest(due(shipped().run, { fault: fault(false) }))).toBe(false);
  expect(kinds(due(shipped().run, { fault: fault(false) }))).toEqual(["forge"]);
  const failed = play({ unattended: true, team: { limits: { rounds: 0 } } })
    .claims("builder")
    .judges("oracle", "FAIL");
  expect(awaitsPullRequest(due(failed.run))).toBe(false);
});

test("a followed pull request keeps the server, until only the owner can help", () => {
  expect(needsServerForForge(opened().run)).toBe(true);
  expect(needsServerForForge(opened({ fault: fault(false) }).run)).toBe(false);
  expect(needsServerForForge({ ...opened().run, archived: true })).toBe(false);
});

test("a merge stops a round of the forge's, and leaves the owner's follow-up at work", () => {
  const merged = ({ run }) => applied(run, pullRequestEnded(run, "merged"));
  const round = opened().does((run) => reopened(run, { text: "CI", unattended: true, from: "forge" }, []));
  expect(summarize(merged(round)).status).toBe("landed");
  expect(kinds(merged(round))).toEqual([]);
  expect(summarize(merged(opened().does(followsUp))).status).toBe("running");
});

test("work that ships by an override gets a failing status", () => {
  const { run } = play().claims("builder");
  expect(commitStatus({ ...run, override: { commit: headCommit(run), reason: "Urgent" } })).toMatchObject({
    passes: false,
  });
  expect(commitStatus(shipped().run)).toMatchObject({ passes: true });
});
