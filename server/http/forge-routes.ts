// The routes of a run's pull request.

import { FollowInput, LookInput, PullRequestInput, PullRequestPreview, PullRequestQuery } from "../core/api/forge";
import { lookNow, openPullRequest, previewPullRequest, setFollowing } from "../engine/delivery/pull-request";
import { command, type Route, route } from "./route";

export const FORGE_ROUTES: Route[] = [
  route(
    "GET /runs/:run/pull-request",
    "What a pull request would say and where it would go, or what is in its way",
    { takes: PullRequestQuery, gives: PullRequestPreview },
    ({ engine, target, input }) => previewPullRequest(engine, target.runId, input),
  ),
  command(
    "/runs/:run/pull-request",
    "Push the run's work, and open or update its pull request",
    PullRequestInput,
    ({ engine, target, input }) => openPullRequest(engine, target, input),
  ),
  command(
    "/runs/:run/pull-request/follow",
    "Start or stop following the pull request, or allow it more rounds",
    FollowInput,
    ({ engine, target, input }) => setFollowing(engine, target, input),
  ),
  command(
    "/runs/:run/pull-request/look",
    "Look at the pull request now, or try a failed step again",
    LookInput,
    ({ engine, target, input }) => lookNow(engine, target.runId, input),
  ),
];
