// The provers that read a claim's diff. Those that read the results of its checks are in core/proof/findings.ts.

import type { Finding, Seen } from "../core/model/finding";
import type { Prover, ProverInput } from "./changed-file";
import { cachedReader, digest } from "./changed-file";
import { committedPackages } from "./committed-packages";
import { productExits } from "./product-exits";
import { weakenedChecks } from "./weakened-checks";
import { weakenedTests } from "./weakened-tests";

const PROVERS: Prover[] = [weakenedTests, productExits, committedPackages, weakenedChecks];

export async function findingsIn(given: ProverInput): Promise<Finding[]> {
  const changes = given.changes.map((change) => ({ ...change, oldPath: change.oldPath || change.path }));
  const input = { ...given, changes, read: cachedReader(given.read) };
  const seen: Seen[] = [];
  for (const prover of PROVERS) seen.push(...(await prover(input)));
  return seen.map(identified);
}

function identified(seen: Seen): Finding {
  return { id: `${seen.kind}/${digest(JSON.stringify(seen))}`, ...seen };
}
