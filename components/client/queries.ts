// What the pages read. Keys that start with ["run", id] are refreshed by that run's events;
// home, the grants and the audit by any run's.

import { type QueryClient, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useMemo } from "react";
import { type DecisionInput, EVERY_RUN, pageQuery } from "@/server/core/api/inputs";
import type { LandingPreview } from "@/server/core/api/landing";
import type {
  AuditPage,
  Diff,
  DiskUse,
  Fault,
  GrantView,
  HomeView,
  LaunchPreview,
  Readiness,
  RunSummary,
  RunView,
  SuggestedGrant,
} from "@/server/core/api/views";
import type { Call } from "@/server/core/model/call";
import { follow, get, isConflict, post, runPath } from "./http";
import { type AuditView, address } from "./urls";

/** A worktree changes without events, so its diff is polled. */
const WORKTREE_POLL_MS = 3000;

export const RUNS_PER_PAGE = 50;

export type RunFilters = { q?: string; repo?: string; status?: string };

/** What needs the owner, and one page of the runs. The last page stays while the next loads. */
export function useHome(page = 1, filters: RunFilters = {}) {
  const path = address("/api/home", { ...pageQuery(page, RUNS_PER_PAGE), ...filters });
  return useQuery({ queryKey: ["home", path], queryFn: () => follow<HomeView>(path), placeholderData: (last) => last });
}

/** Each of the ended runs that Home has no room for counts once. */
export function countNeeds(home: HomeView | undefined): number {
  return (home?.needs.length ?? 0) + (home?.more ?? 0);
}

/** For searches, filters and names. Only the newest page follows events: the rest is read when a view opens. */
export function useAllRuns(): RunSummary[] {
  const home = useHome().data;
  const enabled = (home?.total ?? 0) > RUNS_PER_PAGE;
  const all = useQuery({
    queryKey: ["all runs"],
    queryFn: () => get<HomeView>(`/api/home?limit=${EVERY_RUN}`),
    enabled,
    gcTime: 0,
  }).data;
  return useMemo(
    () => [...new Map([...(home?.runs ?? []), ...(all?.runs ?? [])].map((run) => [run.id, run])).values()],
    [home, all],
  );
}

/** Neither has events: a full disk could not store one, and a worktree grows without any. */
export function useFaults() {
  return useQuery({ queryKey: ["faults"], queryFn: () => get<Fault[]>("/api/faults"), refetchInterval: 4000 });
}

/** Of the runs with these ids. `state` is whatever should bring a fresh count when it changes. */
export function useDisk(ids: string[], state: string) {
  const queryFn = () => follow<DiskUse>(`/api/disk?${new URLSearchParams({ runs: ids.join() })}`);
  return useQuery({
    queryKey: ["disk", ids, state],
    queryFn,
    refetchInterval: 30_000,
    placeholderData: (last) => last,
  });
}

export function useRun(id: string) {
  return useQuery({ queryKey: ["run", id], queryFn: () => follow<RunView>(runPath(id)), enabled: id !== "" });
}

export function useCalls(id: string) {
  return useQuery({ queryKey: ["run", id, "calls"], queryFn: () => follow<Call[]>(runPath(id, "calls")) });
}

export function useLanding(id: string) {
  return useQuery({
    queryKey: ["run", id, "landing"],
    queryFn: () => follow<LandingPreview>(runPath(id, "landing")),
    gcTime: 0,
  });
}

/** The diff of a seat's worktree, a task, an attempt, or else the head commit. `version` is whatever changes with it. */
export function useDiff(
  id: string,
  { worktree, task, attempt, version }: { worktree?: string; task?: string; attempt?: number; version: string },
) {
  const path = address(runPath(id, "diff"), worktree ? { seat: worktree } : { task, attempt: attempt?.toString() });
  return useQuery({
    queryKey: ["diff", path, version],
    queryFn: ({ signal }) => follow<Diff>(path, signal),
    refetchInterval: worktree ? WORKTREE_POLL_MS : false,
  });
}

export function useLaunchPreview(repo: string, base: string) {
  return useQuery({
    queryKey: ["launch", repo, { base }],
    queryFn: ({ signal }) => get<LaunchPreview>(`/api/launch?${new URLSearchParams({ repo, base })}`, signal),
    enabled: repo !== "",
  });
}

/** Whether a new project could start at `path`. An empty path asks nothing. */
export function useIsBlank(path: string) {
  return useQuery({
    queryKey: ["launch", path, "blank"],
    queryFn: ({ signal }) => get<{ blank: boolean }>(address("/api/folder", { path }), signal),
    select: ({ blank }) => blank,
    enabled: path !== "",
  });
}

export function useStartRepository() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (path: string) => post("/api/repositories", { path }),
    onSettled: () => client.invalidateQueries({ queryKey: ["launch"] }),
  });
}

export function useGrants() {
  return useQuery({ queryKey: ["grants"], queryFn: () => follow<GrantView[]>("/api/grants") });
}

/** It is counted over the whole audit, so it follows only decisions and grants, and not every event. */
export function useSuggestedGrants() {
  return useQuery({ queryKey: ["suggested grants"], queryFn: () => follow<SuggestedGrant[]>("/api/grants/suggested") });
}

export function useAudit(view: AuditView) {
  const path = address("/api/audit", view);
  return useQuery({ queryKey: ["audit", path], queryFn: ({ signal }) => follow<AuditPage>(path, signal) });
}

/** A POST that gives or revokes a grant. It is no run's event, so what shows grants is refreshed here. */
export function useGrantCommand<Body extends object = Record<string, never>>(path: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: Body) => post(path, body),
    onSettled: () =>
      Promise.all(
        [["grants"], ["suggested grants"], ["launch"]].map((queryKey) => client.invalidateQueries({ queryKey })),
      ),
  });
}

export function useRuntimes() {
  return useQuery({ queryKey: ["runtimes"], queryFn: () => get<Readiness[]>("/api/runtimes") });
}

/** A POST to a run. It stays pending until the screen shows its effect, so it cannot be clicked twice. */
export function useCommand<Body extends object = Record<string, never>>(id: string, ...parts: string[]) {
  return useMutation(command<Body>(useQueryClient(), id, parts));
}

/** Decides exactly these calls. It gives the first that was settled already, if any was, for the shell to tell of. */
export function useDecision(runId: string) {
  const { onSettled } = command(useQueryClient(), runId, []);
  const mutationFn = async ({ calls, input }: { calls: string[]; input: DecisionInput }) => {
    let late: string | null = null;
    let granted = false;
    for (const call of calls) {
      try {
        await post(runPath(runId, "calls", call, "decision"), input);
        granted = input.decision === "remember";
      } catch (error) {
        if (!isConflict(error)) throw error;
        // A new grant settles the calls that it covers.
        if (!granted) late ??= call;
      }
    }
    return late;
  };
  return useMutation({ mutationFn, onSettled, mutationKey: ["calls"], meta: { runId } });
}

function command<Body extends object>(client: QueryClient, id: string, parts: string[]) {
  return {
    mutationFn: (body: Body) => post(runPath(id, ...parts), body),
    onSettled: () => {
      // Counting the disk can take seconds, so nothing waits for it.
      if (parts[0] === "land" || parts[0] === "archive") void client.invalidateQueries({ queryKey: ["disk"] });
      return Promise.all(
        [["home"], ["morning"], ["run", id]].map((queryKey) => client.invalidateQueries({ queryKey })),
      );
    },
  };
}
