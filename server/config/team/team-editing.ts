// Teams as the editor sees them: each file's own text, checked as it is typed, and saved as it is.
import { mkdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { TeamCheck, TeamFile } from "../../core/api/views";
import { Problem } from "../../core/errors";
import { Team } from "../../core/model/team";
import { installed } from "../../system/install";
import { loadYaml, readText, YAML, yamlFilesIn } from "../yaml-file";
import { specialistNames } from "./specialists";
import { checkTeam } from "./team-file";

const FOLDER = ".muster/teams";

export async function checkTeamText(repo: string, source: string): Promise<TeamCheck> {
  try {
    return { team: await checkTeam(await loadYaml("team", source, Team), await specialistNames(repo)), fault: null };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const [, line, cause = error.message] = /^team(?::(\d+))?: (.*)$/s.exec(error.message) ?? [];
    return { team: null, fault: { error: cause, fix: error.fix, line: line ? Number(line) : null } };
  }
}

async function checkTeamFile(repo: string, path: string): Promise<TeamCheck & { source: string }> {
  try {
    const source = await readText(path);
    return { ...(await checkTeamText(repo, source)), source };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { team: null, fault: { error: error.message, fix: error.fix, line: null }, source: "" };
  }
}

/** The project's own first, broken ones too, then the built-in ones. */
export async function teamFiles(repo: string): Promise<TeamFile[]> {
  const own = await yamlFilesIn(join(repo, FOLDER));
  const files = [...own, ...(await yamlFilesIn(installed("teams")))].map(async (path) => {
    const checked = await checkTeamFile(repo, path);
    return {
      ...checked,
      name: checked.team?.name ?? basename(path).replace(YAML, ""),
      file: own.includes(path) ? basename(path) : null,
    };
  });
  return Promise.all(files);
}

/** `file` and `was` are those that the editor opened, so that a change made elsewhere is never overwritten. Gives the file's name. */
export async function saveTeam(
  repo: string,
  { source, file, was }: { source: string; file: string | null; was: string | null },
): Promise<string> {
  const { team, fault } = await checkTeamText(repo, source);
  if (!team) throw new Problem(`Line ${fault?.line ?? 1}: ${fault?.error}`, `${fault?.fix}`);
  const own = (await teamFiles(repo)).filter((each) => each.file);
  const name =
    file ??
    `${team.name
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, "-")
      .slice(0, 60)}.yaml`;
  const twin = own.find(
    (each) =>
      each.file !== file && (each.name.toLowerCase() === team.name.toLowerCase() || each.file?.toLowerCase() === name),
  );
  if (twin)
    throw new Problem(`${FOLDER}/${twin.file} has that name already.`, "Give this team another name.", "conflict");
  // The editor shows nothing of a file that cannot be read as text, so saving over it would lose what it holds.
  if (file && own.some((each) => each.file === file)) await readText(join(repo, FOLDER, file));
  if (file && own.find((each) => each.file === file)?.source !== was)
    throw new Problem(
      `${FOLDER}/${file} has changed since you opened it.`,
      "Read it again, then save your change over that text.",
      "conflict",
    );
  await mkdir(join(repo, FOLDER), { recursive: true });
  await writeFile(join(repo, FOLDER, name), source.endsWith("\n") ? source : `${source}\n`);
  return name;
}
