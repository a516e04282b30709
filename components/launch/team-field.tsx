// The choice of team.
import type { Team } from "@/server/core/team";
import { Field, Select } from "../ui/field";

type Props = { teams: Team[]; team: Team | undefined; onChange: (name: string) => void };

export function TeamField({ teams, team, onChange }: Props) {
  return (
    <Field label="Team" hint={team?.description}>
      {(control) => (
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
      )}
    </Field>
  );
}
