// What the launch form changes in a team's file, and what the team then comes to.

import { withAttempts } from "@/server/core/model/attempts";
import { resolveTeam } from "@/server/core/model/profiles";
import type { Profile, Team } from "@/server/core/model/team";
import { type BudgetDraft, readBudget } from "../shared/limits/budget-fields";
import { useDraft } from "../ui/use-draft";
import { type Lineup, type Programs, withStandIns } from "./lineup";

/** Null until there is a team. `scope` is that of the form's drafts. */
export function useTeamChoices(
  scope: string,
  team: Team | undefined,
  programs: Programs,
  attempts: number | undefined,
) {
  const [lineups, setLineups] = useDraft<Record<string, Lineup>>(`${scope}/lineups`, {});
  const [profile, setProfile] = useDraft<Profile | undefined>(`${scope}/profile`, undefined);
  const [limits, setLimits] = useDraft<BudgetDraft>(`${scope}/limits`, {});
  if (!team) return null;

  const written = withAttempts(team, attempts);
  const chosen = lineups[written.name] ?? {};
  const agents = withStandIns(written, chosen, programs);
  const input = { profile, agents, budget: readBudget(limits) };
  const resolved = resolveTeam(written, input);
  const runtimes = Object.fromEntries(Object.entries(agents).map(([name, { runtime }]) => [name, { runtime }]));
  const unchosen = resolveTeam(written, { profile, agents: runtimes }).team;
  const onChange = (agent: string, choice: Lineup[string]) =>
    setLineups({ ...lineups, [written.name]: { ...chosen, [agent]: choice } });
  return {
    input: { ...input, attempts },
    team: resolved.team,
    agentFields: { teams: { written, resolved: resolved.team, unchosen }, lineup: agents, programs, onChange },
    computeFields: { written, resolved, programs, limits, onProfile: setProfile, onLimits: setLimits },
  };
}
