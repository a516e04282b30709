// The JSON files of a report. Readers must allow for further keys.

import { z } from "zod";
import { RunResult } from "../core/api/views";
import { WordedRun } from "../core/api/worded-run";
import { Check } from "../core/model/evidence";
import { FromFactory } from "../core/model/factory";
import { Grant } from "../core/model/grant";
import { Project } from "../core/model/project";
import { Run } from "../core/model/run";
import { Job, Task } from "../core/model/task";
import { Team } from "../core/model/team";

export const MANIFEST = "run-manifest.json";
export const REPORT_FORMAT = 1;

export const Manifest = Run.pick({ base: true, branch: true, startedAt: true, endedAt: true }).extend({
  format: z.literal(REPORT_FORMAT),
  muster: z.string(),
  run: z.string(),
  /** Covers all that defined the run. */
  hash: z.string().optional(),
  commit: z.string().regex(/^[0-9a-f]{40,64}$/),
  /** The commit whose checks the owner accepted, if the base had none. The tests are compared with its. */
  checksFrom: z.string().optional(),
  rehearsal: z.boolean(),
  team: Team,
  project: Project,
  factory: FromFactory.pick({ name: true, values: true }).optional(),
  /** Each other file's SHA-256, by its path in the folder. */
  files: z.record(z.string(), z.string()),
  /** The SHA-256 of this file with `seal` empty. */
  seal: z.string().optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export const Status = RunResult.extend({
  format: z.literal(REPORT_FORMAT),
  rehearsal: z.boolean(),
  ...WordedRun.pick({
    sandbox: true,
    override: true,
    accepted: true,
    landed: true,
    seats: true,
    claims: true,
    verdicts: true,
  }).shape,
  /** `output` is the path of a check's log in the folder. */
  checks: z.array(Check.extend({ output: z.string() })),
});

export const Authorization = Grant.pick({ covers: true, expiresAt: true, revokedAt: true }).extend({
  format: z.literal(REPORT_FORMAT),
  run: z.string(),
  grantedAt: z.string(),
  uses: z.array(z.object({ at: z.string(), seat: z.string(), call: z.string() })),
});

export const WorkGraph = z.object({
  format: z.literal(REPORT_FORMAT),
  tasks: z.array(Task.extend({ state: z.string() })),
  jobs: z.array(Job),
});
