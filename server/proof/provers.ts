// The provers that read a claim's diff. Those that read the results of its checks are in core/proof/findings.ts.

import type { Finding } from "../core/model/finding";
import { commandsOf, type Project } from "../core/model/project";
import { identified } from "../core/proof/finding-id";
import { shellQuote } from "../core/text";
import { cachedReader, type Sides } from "./changed-file";
import { committedPackages } from "./committed-packages";
import { productCheats } from "./product-cheats/product-cheats";
import type { Prover, ProverInput } from "./prover";
import { reachOf } from "./reach";
import { foldersAbove, INSTALLED } from "./test-paths";
import { testSideOf } from "./test-side/classify";
import { type Compared, compareTests } from "./test-side/compare";
import { inseparableTests, type Restoration, restorationOf } from "./test-side/restore";
import { weakenedChecks } from "./weakened-checks";

const PROVERS: Prover[] = [inseparableTests, committedPackages, weakenedChecks, productCheats];

export type Reading = {
  findings: Finding[];
  tests: Omit<Compared, "findings">;
  restoration: Restoration;
  testFiles: Set<string>;
};

export async function proverInput(given: Sides, project: Project): Promise<ProverInput> {
  const sides = { ...given, read: cachedReader(given.read) };
  const commands = commandsOf(project).map(({ command, folder }) =>
    folder ? `cd ${shellQuote(folder)}; ${command}` : command,
  );
  const folders = sides.changes.flatMap(({ oldPath }) => (INSTALLED.test(oldPath) ? [] : foldersAbove(oldPath)));
  const reach = await reachOf(commands, [...new Set(folders)], sides.read);
  return { ...sides, project, reach, testSide: await testSideOf({ ...sides, reach }) };
}

export async function readChange(given: Sides, project: Project): Promise<Reading> {
  const input = await proverInput(given, project);
  const { findings, ...tests } = await compareTests(input);
  for (const prover of PROVERS) findings.push(...(await prover(input)));
  return { findings: identified(findings), tests, restoration: await restorationOf(input), testFiles: input.testSide };
}
