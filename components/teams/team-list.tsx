// The project's teams and the built-in ones.
import clsx from "clsx";
import { plural } from "@/server/core/text";
import { teamsUrl } from "../client/urls";
import { AppLink } from "../ui/app-link";
import { Badge } from "../ui/tone";
import type { TeamEntry } from "./team-entries";

export function TeamList({ repo, entries, current }: { repo: string; entries: TeamEntry[]; current: string }) {
  const section = (title: string, some: TeamEntry[]) => (
    <div>
      <h2 className="mb-1 px-2 font-medium text-muted text-xs">{title}</h2>
      {some.length === 0 && (
        <p className="rounded-md border border-dashed p-2 text-muted text-xs">
          None yet. Start a new team, or copy a built-in one.
        </p>
      )}
      {some.map(({ id, name, saved, draft }) => (
        <AppLink
          key={id}
          href={teamsUrl({ repo, team: id })}
          aria-current={id === current}
          className={clsx(
            "flex h-8 items-center gap-2 rounded-md px-2",
            id === current ? "bg-ink/6" : "hover:bg-sunken",
          )}
        >
          <span className="flex-1 truncate font-medium">{name}</span>{" "}
          {draft ? (
            <span className="text-accent text-xs">Unsaved</span>
          ) : saved?.team ? (
            <span className="text-muted text-xs">{plural(Object.keys(saved.team.agents).length, "agent")}</span>
          ) : (
            <Badge tone="bad">Error</Badge>
          )}
        </AppLink>
      ))}
    </div>
  );
  return (
    <nav aria-label="Teams" className="flex flex-col gap-4">
      {section(
        "This project",
        entries.filter(({ builtIn }) => !builtIn),
      )}
      {section(
        "Built in",
        entries.filter(({ builtIn }) => builtIn),
      )}
    </nav>
  );
}
