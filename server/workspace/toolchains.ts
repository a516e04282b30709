// Naming, before launch, a program that the project needs and this machine lacks.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Problem } from "../core/errors";
import { commandsOf, type Project } from "../core/model/project";
import { simpleCommands } from "../proof/reach";
import { git, orNull } from "./git";

const TOOLCHAINS =
  /^(node|npm|npx|pnpm|yarn|bun|deno|python3?|uv|poetry|pipenv|cargo|go|make|cmake|mvn|gradle|java|ruby|bundle|rake|rspec|php|phpunit|composer|dotnet|mix|swift|zig|just|docker)$/;
const BUILTINS =
  /^(cd|echo|printf|exit|true|false|test|\[|:|set|unset|export|exec|eval|read|wait|trap|kill|umask|ulimit|pushd|popd|pwd|local|declare|return|break|continue|shift|shopt|type)$/;
/** After any of these, a command may find a program that is not on PATH now, or may not need it. */
const CHANGES_PATH =
  /(?<!PYTHON)PATH=|(^|[\n;&(])\s*(source|\.|nvm|corepack|mise|asdf) |command -v|which |\|\||\(\) *\{/;

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** The first program that a command would start, and that is not on PATH. */
export function missingProgram(command: string): string | undefined {
  if (CHANGES_PATH.test(command)) return undefined;
  const programs = simpleCommands(command).flatMap(([program = "", first = ""]) =>
    // These wrappers fetch their build tool, but not Java.
    [program, first].some((word) => /^(\.\/)?(mvnw|gradlew)$/.test(word)) && !process.env.JAVA_HOME ? "java" : program,
  );
  return programs.find((program) => /^[\w.+-]+$/.test(program) && !BUILTINS.test(program) && !isOnPath(program));
}

/** A check with `paths` may never be needed, so what it lacks is only a warning. */
export function toolWarnings({ checks }: Project): string[] {
  return checks.flatMap(({ name, command, paths }) => {
    const missing = paths.length > 0 && missingProgram(command);
    const effect = `A claim that changes ${paths.join(" or ")} cannot ship until you install it.`;
    return missing ? [`The check "${name}" needs \`${missing}\`, which is not on PATH. ${effect}`] : [];
  });
}

export async function assertToolchains(repo: string, commit: string, project: Project): Promise<void> {
  const checks = project.checks.filter(({ paths }) => paths.length === 0);
  for (const { name, command } of commandsOf({ ...project, checks })) {
    const missing = missingProgram(command);
    if (!missing) continue;
    const fix = TOOLCHAINS.test(missing)
      ? `Install ${missing}, and start Muster where it is on PATH.`
      : `Install it or, if the set-up does, run it from there: \`npx ${missing}\`, \`.venv/bin/${missing}\`.`;
    throw new Problem(`${name} needs \`${missing}\`, which is not on PATH.`, fix);
  }
  if ((await usesLfs(repo, commit)) && (await git(repo, ["lfs", "version"]).catch(orNull)) === null) {
    throw new Problem("The repository keeps files in Git LFS, which is not installed.", "Install git-lfs.");
  }
}

export async function usesLfs(repo: string, commit: string): Promise<boolean> {
  const search = ["grep", "-q", "filter=lfs", commit, "--", ":(glob)**/.gitattributes"];
  return (await git(repo, search).catch(orNull)) !== null;
}
