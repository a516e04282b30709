// The choice of team, with its agents.
import type { Team } from "@/server/core/team";
import { Field, Select } from "../ui/field";

type Props = { teams: Team[]; team: Team | undefined; onChange: (name: string) => void };

export function TeamField({ teams, team, onChange }: Props) {
  return (
    <Field label="Team" hint={team?.description}>
      {(control) => (
        <div className="flex flex-wrap gap-2">
          <Select
            {...control}
            className="w-40"
            disabled={!team}
            value={team?.name ?? ""}
            onChange={(event) => onChange(event.target.value)}
          >
            {teams.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
          {Object.entries(team?.agents ?? {}).map(([name, { mode, runtime, model }]) => (
            <span key={name} className="flex min-h-8 items-center gap-2 rounded-md bg-sunken px-2.5">
              <span className="font-medium">{name}</span>
              <span className="text-muted text-xs">{[mode, runtime, model].filter(Boolean).join(" · ")}</span>
            </span>
          ))}
        </div>
      )}
    </Field>
  );
}
