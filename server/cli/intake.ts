// `muster intake`: proposals from another tool's set-up.
import { homedir } from "node:os";
import { runIntake } from "../config/intake/intake";
import { howToUse, NOTHING } from "../config/intake/report";
import { Team } from "../core/model/team";
import { plain, plural } from "../core/text";
import { homePath } from "../system/home";
import { folderAt } from "../workspace/repository";

export type IntakeFlags = { allowSessions?: boolean; out?: string; json?: boolean };

export async function intake(dir: string, { allowSessions, out, json }: IntakeFlags): Promise<void> {
  const places = { state: homePath(), home: homedir(), path: process.env.PATH };
  const result = await runIntake({ dir: folderAt(dir), allowSessions, out, ...places });
  if (json) return console.log(JSON.stringify(result));
  const { proposals, unread, sessions, report } = result;
  const lines = proposals.map(({ name, team, factory }) => {
    const agents = Object.entries(Team.parse(team).agents).map(([agent, { mode }]) => `${agent} (${mode})`);
    return `${factory ? "Factory" : "Team   "} ${name}: ${agents.join(", ")}`;
  });
  const parts = [
    lines.join("\n") || NOTHING,
    unread.map(({ path, why }) => `Not read: ${path}. ${why}`).join("\n"),
    sessions && `Found ${plural(sessions.workflows.length, "recurring workflow")} in ${plural(sessions.logs, "log")}.`,
    `Report: ${report}`,
    proposals.length > 0 &&
      `Nothing is in use yet. In your repository, try or keep one:\n  ${howToUse(result).join("\n  ")}`,
  ];
  console.log(plain(parts.filter(Boolean).join("\n\n")));
}
