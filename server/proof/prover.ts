// What a prover is given, and what it gives.
import type { Seen } from "../core/model/finding";
import type { Project } from "../core/model/project";
import type { Sides } from "./changed-file";
import type { Reach } from "./reach";

/** `reach` is what the checks run, and `testSide` has the changed paths that only the checks use. */
export type ProverInput = Sides & { project: Project; reach: Reach; testSide: Set<string> };
export type Prover = (input: ProverInput) => Promise<Seen[]>;
