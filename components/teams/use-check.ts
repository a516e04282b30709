// A team's text, checked at each pause in typing.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { TeamCheck, TeamFile } from "@/server/core/api/views";
import { post } from "../client/http";
import { useSettled } from "../ui/use-settled";

/** `team` is the last one that had no fault, so that the topology outlasts a half-typed line. */
export function useCheck(repo: string, source: string, saved: TeamFile | undefined): TeamCheck & { error: unknown } {
  const settled = useSettled(source);
  const { data, error } = useQuery({
    queryKey: ["team-check", repo, settled],
    queryFn: () => post<TeamCheck>("/api/teams/check", { repo, source: settled }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const check = source === saved?.source ? saved : data;
  const [team, setTeam] = useState(saved?.team ?? null);
  if (check?.team && check.team !== team) setTeam(check.team);
  return { team, fault: check?.fault ?? null, error };
}
