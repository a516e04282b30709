// Whether a check runs tests, and how many it ran.

import type { Check, TestCounts } from "../model/evidence";
import type { Project } from "../model/project";

export function runsTests(project: Project, check: Check): boolean {
  return check.tests !== null || /test|spec/i.test(`${check.name} ${check.command}`) || project.checks.length === 1;
}

export function ran({ passed, failed }: TestCounts): number {
  return passed + failed;
}
