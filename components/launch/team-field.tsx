// The choice of team, each with what it is for.
import clsx from "clsx";
import { useId } from "react";
import type { ApiError } from "@/server/core/api/views";
import type { Team } from "@/server/core/model/team";
import { teamsUrl } from "../client/urls";
import { AppLink } from "../ui/app-link";
import { CauseAndFix, Notice } from "../ui/notice";

type Props = {
  repo: string;
  teams: Team[];
  broken: ApiError[];
  team: Team | undefined;
  onChange: (name: string) => void;
};

export function TeamField({ repo, teams, broken, team, onChange }: Props) {
  const group = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="float-left mb-1.5 font-medium">Team</legend>
      <AppLink
        href={teamsUrl({ repo })}
        target="_blank"
        title="Opens in a new tab, so that this form stays as it is"
        className="link float-right text-xs leading-5"
      >
        Edit teams
      </AppLink>
      {teams.length === 0 && <p className="clear-both text-muted text-xs">Name a repository to see its teams.</p>}
      <div className="clear-both grid gap-2 sm:grid-cols-2">
        {teams.map(({ name, description }, index) => (
          <label
            key={name}
            className={clsx(
              "flex cursor-pointer items-start gap-2 rounded-md border px-2.5 py-2",
              name === team?.name ? "border-accent/70 bg-accent/5" : "hover:bg-sunken/60",
            )}
          >
            <input
              type="radio"
              name={group}
              aria-label={name}
              aria-describedby={`${group}-${index}`}
              className="mt-[3px] size-3.5 shrink-0 accent-accent-fill"
              checked={name === team?.name}
              onChange={() => onChange(name)}
            />
            <span className="wrap-anywhere min-w-0">
              <span className="block font-medium">{name}</span>
              <span id={`${group}-${index}`} className="block text-muted text-xs">
                {description}
              </span>
            </span>
          </label>
        ))}
      </div>
      {broken.map(({ error, fix }) => (
        <div key={error} className="mt-2">
          <Notice tone="warn">
            <CauseAndFix cause={error} fix={`${fix} Until then, that team cannot be chosen.`} />
          </Notice>
        </div>
      ))}
    </fieldset>
  );
}
