// What a reviewer reads of a run. These ask git, so they are keyed by what changes them and not refreshed by each event.

import { useQuery } from "@tanstack/react-query";
import type { PullRequestPreview } from "@/server/core/api/forge";
import type { TargetView } from "@/server/core/api/landing";
import type { Lane } from "@/server/core/api/timeline";
import type { Artifact, FileView, Reference } from "@/server/core/api/views";
import type { Run } from "@/server/core/model/run";
import { headCommit } from "@/server/core/proof/head";
import { follow, get, runPath } from "./http";
import { address } from "./urls";

/** The target branch moves without events. */
const TARGET_POLL_MS = 15_000;
/** So do the ends of spans that are still open. */
const TIMELINE_POLL_MS = 3000;

/** `stamp` is whatever should bring a fresh look when it changes. */
export function useReferences(id: string, stamp: string, enabled: boolean) {
  return useQuery({
    queryKey: ["references", id, stamp],
    queryFn: ({ signal }) => follow<Record<string, Reference[]>>(runPath(id, "references"), signal),
    placeholderData: (last) => last,
    enabled,
  });
}

export function useTarget({ id, base, closed }: Run) {
  return useQuery({
    queryKey: ["target", id, base, closed],
    queryFn: () => get<TargetView>(runPath(id, "target")),
    refetchInterval: TARGET_POLL_MS,
    placeholderData: (last) => last,
    gcTime: 0,
  });
}

/** `query` holds the owner's choices of branches and remotes. */
export function usePullRequest(id: string, query: string) {
  return useQuery({
    queryKey: ["run", id, "pull-request", query],
    queryFn: () => follow<PullRequestPreview>(`${runPath(id, "pull-request")}?${query}`),
    placeholderData: (last) => last,
    gcTime: 0,
  });
}

export function useArtifacts(run: Run) {
  return useQuery({
    queryKey: ["artifacts", run.id, headCommit(run), run.checks.length, reportStamp(run)],
    queryFn: () => follow<Artifact[]>(runPath(run.id, "artifacts")),
    placeholderData: (last) => last,
  });
}

export function useFile(run: Run, file: Artifact) {
  return useQuery({
    queryKey: ["file", run.id, file, file.at === "report" && reportStamp(run)],
    queryFn: ({ signal }) => get<FileView>(address(runPath(run.id, "file"), file), signal),
  });
}

function reportStamp({ closed, landed, pullRequest, override, acceptedFindings, project }: Run) {
  return { closed, landed, pullRequest, override, acceptedFindings, excused: project.excused };
}

export function useTimeline({ id, endedAt }: Run) {
  return useQuery({
    queryKey: ["run", id, "timeline"],
    queryFn: () => follow<Lane[]>(runPath(id, "timeline")),
    refetchInterval: endedAt ? false : TIMELINE_POLL_MS,
  });
}
