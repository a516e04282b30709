// What the Teams page lists: a repository's files, the built-in teams, and text that is not saved yet.

import { useQuery } from "@tanstack/react-query";
import { z } from "zod";
import type { TeamFile } from "@/server/core/api/views";
import { DEFAULT_RUNTIME, RuntimeName } from "@/server/core/model/team";
import { get } from "../client/http";
import { address } from "../client/urls";
import { useStored } from "../ui/use-stored";

/** `was` is the file's text when the editing began, and null for a new team. */
const Draft = z.object({ source: z.string(), was: z.string().nullable() });
export type Draft = z.infer<typeof Draft>;
const Drafts = z.record(z.string(), Draft);

/** `id` is a file's name, a built-in team's name, or `new:N`. */
export type TeamEntry = { id: string; name: string; builtIn: boolean; saved?: TeamFile; draft?: Draft };

const OTHER_RUNTIMES = RuntimeName.options.filter((name) => name !== DEFAULT_RUNTIME);

export const STARTER = `# Comments are kept when you save.
name: my-team
description: Say when to choose this team.
agents:
  builder:
    mode: implement # or explore, plan, oracle, factory, orchestrator
    runtime: ${DEFAULT_RUNTIME} # or ${OTHER_RUNTIMES.join(", ")}
  oracle:
    mode: oracle
`;

export function copyOf({ name, source }: TeamFile): string {
  return source.replace(/^name:.*$/m, () => `name: my-${name}`);
}

export function useTeamEntries(repo: string) {
  const query = useQuery({
    queryKey: ["teams", repo],
    queryFn: ({ signal }) => get<TeamFile[]>(address("/api/teams", { repo }), signal),
  });
  const [drafts, update] = useStored(`muster.team-drafts:${repo}`, Drafts);
  const files = (query.data ?? []).map((saved): TeamEntry => {
    const id = saved.file ?? saved.name;
    return { id, name: saved.name, builtIn: saved.file === null, saved, draft: drafts[id] };
  });
  // A draft whose file was deleted is a new team again.
  const unsaved = Object.entries(drafts)
    .filter(([id]) => !files.some((file) => file.id === id))
    .map(([id, draft]) => ({
      id,
      name: /^name: *(\S.*)$/m.exec(draft.source)?.[1] ?? "Unnamed",
      builtIn: false,
      draft,
    }));
  const setDraft = (id: string, draft: Draft | null) =>
    update((now) =>
      draft ? { ...now, [id]: draft } : Object.fromEntries(Object.entries(now).filter(([key]) => key !== id)),
    );
  const entries: TeamEntry[] = [...unsaved, ...files];
  return { query, entries, setDraft };
}
