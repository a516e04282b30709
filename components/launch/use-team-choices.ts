// What the launch form changes in a team's file, and what the team then comes to.

import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import { withAttempts } from "@/server/core/model/attempts";
import { resolveTeam } from "@/server/core/model/profiles";
import type { Profile, Team } from "@/server/core/model/team";
import { secondVendor } from "@/server/core/workflow/second-vendor";
import type { Programs } from "../shared/launch/programs";
import { type BudgetDraft, readBudget } from "../shared/limits/budget-fields";
import { useSecondVendor } from "../shared/settings/use-second-vendor";
import { useDraft } from "../ui/use-draft";
import { type Lineup, withStandIns } from "./lineup";

/** Null until there is a team. `scope` is that of the form's drafts. */
export function useTeamChoices(
  scope: string,
  team: Team | undefined,
  openOracles: string[],
  programs: Programs,
  attempts: number | undefined,
) {
  const [lineups, setLineups] = useDraft<Record<string, Lineup>>(`${scope}/lineups`, {});
  const [profile, setProfile] = useDraft<Profile | undefined>(`${scope}/profile`, undefined);
  const [limits, setLimits] = useDraft<BudgetDraft>(`${scope}/limits`, {});
  const setting = useSecondVendor();
  if (!team) return null;

  const written = withAttempts(team, attempts);
  const chosen = lineups[written.name] ?? {};
  const onChange = (agent: string, choice: Lineup[string]) =>
    setLineups({ ...lineups, [written.name]: { ...chosen, [agent]: { ...chosen[agent], ...choice } } });
  const own = withStandIns(written, chosen, programs);
  const second = programs.rehearsing
    ? null
    : secondVendor(resolveTeam(written, { profile, agents: own }).team, programs.all);
  const isDefault = second !== null && openOracles.includes(second.oracle) && !chosen[second.oracle]?.runtime;
  const applies = isDefault && (setting.value ?? "never") !== "never";
  const agents = applies ? { ...own, [second.oracle]: { ...own[second.oracle], ...second.program } } : own;

  const input = { profile, agents, budget: readBudget(limits) };
  const resolved = resolveTeam(written, input);
  const runtimes = Object.fromEntries(Object.entries(agents).map(([name, { runtime }]) => [name, { runtime }]));
  const unchosen = resolveTeam(written, { profile, agents: runtimes }).team;
  return {
    input: { ...input, attempts },
    team: resolved.team,
    /** For beside the Launch button, since the field that says more may be out of sight. */
    vendorNotice:
      applies && `Your code goes to two vendors: ${AGENT_PROGRAMS[second.program.runtime].title} reviews it.`,
    agentFields: { teams: { written, unchosen }, lineup: agents, programs, onChange },
    secondVendorField: second && { second, isDefault, setting, onUse: () => onChange(second.oracle, second.program) },
    computeFields: { written, resolved, programs, limits, onProfile: setProfile, onLimits: setLimits },
  };
}
