// Test suites that are in sight, and that no check runs.
import type { CheckSpec, Project, Suite } from "../model/project";

type Checked = Pick<Project, "suites"> & { checks: Pick<CheckSpec, "name" | "command">[] };

/** Maven and Gradle run the tests as part of a build. */
function runsNoTest({ name, command }: Checked["checks"][number]): boolean {
  const mayTest = /\b(mvnw?|gradlew?|test|spec)(?![\w:/-])/.test(command.replace(/^cd .*? && /, ""));
  return /^(build|lint|typecheck|syntax|pre-commit)\b/.test(name) && !mayTest;
}

/** Whether the checks were left to detection, and only build or lint. */
export function onlyBuilds({ suites, checks }: Checked): boolean {
  return suites !== undefined && checks.length > 0 && checks.every(runsNoTest);
}

/** A check that Muster knows nothing of, such as a script, may run any of them. */
export function unrunSuites({ suites = [], checks }: Checked): Suite[] {
  const isKnown = (name: string): boolean => suites.some(({ check }) => check === name);
  if (checks.length === 0 || checks.some((check) => !runsNoTest(check) && !isKnown(check.name))) return [];
  return suites.filter(({ check }) => !checks.some(({ name }) => name === check));
}

export function describeUnrun(suites: Suite[]): string {
  const each = suites.map(({ language, example }) => `the ${language} tests, such as \`${example}\``);
  return `No check runs ${each.join(", or ")}.`;
}

/** What the owner is told before the work starts; null if every suite is run. */
export function suiteWarning(project: Checked): string | null {
  const unrun = unrunSuites(project);
  const effect = onlyBuilds(project)
    ? "A build alone proves too little, so the run will not ship"
    : "They can break unseen";
  return unrun.length > 0 ? `${describeUnrun(unrun)} ${effect}. Add a check that runs them.` : null;
}
