// Who may write to a repository on Gitea.

import { z } from "zod";
import { type Api, nullOn } from "../api";

const Named = z.object({ login: z.string() });
const Team = z.object({ id: z.int(), permission: z.string(), units_map: z.record(z.string(), z.string()).nullish() });

const writes = (permission: string | undefined): boolean => ["write", "admin", "owner"].includes(permission ?? "");

export async function mayWrite(api: Api, root: string, name: string): Promise<boolean> {
  const user = encodeURIComponent(name);
  const told = await api
    .get(`${root}/collaborators/${user}/permission`, z.object({ permission: z.string() }))
    .catch(nullOn(403, 404));
  if (told) return writes(told.permission);
  // Only a repository's admins are told that. Others see who can be assigned: the writers, and members of teams that read.
  if (!(await api.all(`${root}/assignees`, Named)).some(({ login }) => login === name)) return false;
  const teams = (await api.all(`${root}/teams`, Team).catch(nullOn(405))) ?? [];
  const writing = teams.filter(({ permission, units_map }) => writes(permission) || writes(units_map?.["repo.code"]));
  if (writing.length === teams.length) return true;
  const inOrganization = `users/${user}/orgs/${root.split("/")[1]}/permissions`;
  if ((await api.get(inOrganization, z.object({ is_owner: z.boolean() })).catch(nullOn(403, 404)))?.is_owner)
    return true;
  // A team shows its members only to its own, so a writer of another team is left out.
  for (const { id } of writing)
    if (await api.get(`teams/${id}/members/${user}`, Named).catch(nullOn(403, 404))) return true;
  return false;
}
