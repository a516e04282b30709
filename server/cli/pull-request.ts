// `muster pr`: open or update a run's pull request, change how it is followed, or look at it now.

import { randomUUID } from "node:crypto";
import { summarize } from "../core/api/summary";
import type { RunView } from "../core/api/views";
import { Problem } from "../core/errors";
import type { PullRequestChoices } from "../core/model/forge";
import type { Run } from "../core/model/run";
import { headCommit } from "../core/proof/head";
import { plain } from "../core/text";
import { isFollowed, isWatched, roundsAllowed } from "../core/workflow/publishing";
import { chooseRun, type Fit } from "./choose";
import type { Client } from "./client";
import type { EventPage } from "./connection";
import { withServer } from "./own-server";

export type PullRequestFlags = PullRequestChoices & { title?: string; look?: boolean; json?: boolean };

const SHIPS: Fit = {
  noun: "run to publish",
  fits: ({ status, archived, unchanged }) => status === "ship" && !archived && !unchanged,
};

export function pr(given: string | undefined, { json, look, ...asked }: PullRequestFlags): Promise<void> {
  const named = Object.keys(asked);
  if (look && named.length > 0) throw new Problem("--look changes no choice.", "Give it alone.");
  return withServer(async (server) => {
    const run = await chooseRun(server, given, SHIPS);
    const post = (path: string, body: object) => server.call(`/api/runs/${run.id}/${path}`, body, randomUUID());
    const onlyFollows =
      isWatched(run) && named.length > 0 && named.every((key) => key === "follow" || key === "rounds");
    if (look) await post("pull-request/look", { token: tokenIn(run.publishing?.fault?.variable) });
    else if (onlyFollows) await post("pull-request/follow", asked);
    else await post("pull-request", { commit: headCommit(run), ...asked });
    const after = look || onlyFollows ? await latest(server, run.id) : await pushed(server, run.id);
    const lines = look || onlyFollows ? pullRequestLines(after) : [after.pullRequest?.url];
    console.log(
      json ? JSON.stringify({ ...summarize(after), pullRequest: after.pullRequest }) : plain(lines.join("\n")),
    );
  });
}

/** The server keeps the environment that it started with, so a renewed token has to be handed to it. */
export function tokenIn(variable: string | null | undefined): string | undefined {
  return (variable && process.env[variable]) || undefined;
}

async function latest(server: Client, id: string): Promise<Run> {
  return (await server.call<RunView>(`/api/runs/${id}`)).run;
}

/** Waits while commits of others are proved, since the push comes after that. */
async function pushed(server: Client, id: string): Promise<Run> {
  const run = await latest(server, id);
  if (!run.publishing?.due) return run;
  console.error(
    `Someone else has pushed to the branch. Muster takes that in, proves it, and then pushes. See: muster status ${id}`,
  );
  for (let after = 0; ; ) {
    const { events, result } = await server.call<EventPage>(`/api/runs/${id}/events?after=${after}`);
    after = events.at(-1)?.seq ?? after;
    if (result?.pullRequestFault) throw new Problem(result.pullRequestFault.error, result.pullRequestFault.fix);
    if (result?.outcome === "ship") return latest(server, id);
    if (result)
      throw new Problem(
        "With those commits the run does not ship, so nothing was pushed.",
        `See why: muster status ${id}`,
      );
  }
}

export function pullRequestLines(run: Run): string[] {
  const { pullRequest, publishing } = run;
  const rounds =
    publishing &&
    isFollowed(run) &&
    `Muster follows it, and has used ${publishing.rounds} of its ${roundsAllowed(publishing)} rounds.`;
  return [
    pullRequest
      ? `${pullRequest.url} is ${pullRequest.state}.`
      : publishing?.due && "Muster opens it when the run ships.",
    rounds ||
      (isWatched(run) && `Muster only looks for a merge or a close. To have it followed: muster pr ${run.id} --follow`),
    publishing?.saw && `Last saw: ${publishing.saw.text}`,
    publishing?.did && `Last did: ${publishing.did.text}`,
    publishing?.fault && `${publishing.fault.error}\n${publishing.fault.fix}`,
  ].flatMap((line) => (line ? line.split("\n") : []));
}
