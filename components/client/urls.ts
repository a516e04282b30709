// The address of every view.
export const TABS = [
  "tasks",
  "attempts",
  "map",
  "conversation",
  "terminal",
  "messages",
  "changes",
  "artifacts",
  "timeline",
  "context",
  "calls",
  "output",
] as const;
export type Tab = (typeof TABS)[number];

/** `task` picks a task, `seat` the terminal, `check` the output, and `worktree` the seat whose uncommitted changes are shown. */
export type View = { tab?: Tab; wide?: string; seat?: string; check?: string; worktree?: string; task?: string };

/** As a view's `seat`, it shows every terminal. */
export const ALL_SEATS = "*";

/** What a tab reads for itself, and forgets when another is opened: the feed's filters, and a place in a file. */
export type Detail = Partial<Record<"agent" | "room" | "urgency" | "open" | "at" | "path" | "line", string>>;

export function runUrl(id: string, view: View & Detail = {}): string {
  return address("/run/", { id, ...view });
}

export function launchUrl(prefill: { repo?: string; goal?: string; team?: string } = {}): string {
  return address("/launch/", prefill);
}

/** Home, with the focus on this need's card. */
export function needUrl(need: string): string {
  return address("/", { need });
}

export function teamsUrl(view: { repo?: string; team?: string } = {}): string {
  return address("/teams/", view);
}

export function factoriesUrl(view: { repo?: string; name?: string } = {}): string {
  return address("/factories/", view);
}

export function batchUrl(id: string): string {
  return address("/batch/", { id });
}

export function queueUrl(view: { add?: string } = {}): string {
  return address("/queue/", view);
}

/** With `hours`, it goes back that far, and not to the owner's last look. */
export function morningUrl(hours?: string): string {
  return address("/morning/", { hours });
}

export const GRANTS_URL = "/grants/";
export const SETTINGS_URL = "/settings/";

export function intakeUrl(repo?: string): string {
  return address("/intake/", { repo });
}

/** `before` is where a page of older calls starts. */
export type AuditView = { q?: string; run?: string; state?: string; before?: string };

export function auditUrl(view: AuditView = {}): string {
  return address("/audit/", view);
}

export function address(path: string, values: Record<string, string | undefined>): string {
  const query = new URLSearchParams(Object.entries(values).flatMap(([key, value]) => (value ? [[key, value]] : [])));
  return query.size > 0 ? `${path}?${query}` : path;
}
