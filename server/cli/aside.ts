// The program that does one long job for the server: see system/aside.ts. It loads only what that job needs.
import { messageOf, Problem } from "../core/errors";
import type { JobName, Reply, Request } from "../system/aside";

const JOBS: Record<JobName, () => Promise<(...args: never[]) => unknown>> = {
  yaml: async () => (await import("../config/yaml-data")).readYamlData,
  plan: async () => (await import("../core/plan/plan")).parsePlan,
  rows: async () => (await import("../config/factory/rows")).readRows,
  "test-results": async () => (await import("../workspace/checks/test-results")).testResultsIn,
  failure: async () => (await import("../workspace/checks/failed-output")).failuresIn,
  change: async () => (await import("../workspace/checks/read-change")).changeBetween,
  mutants: async () => (await import("../workspace/checks/read-change")).mutantsBetween,
  schema: async () => (await import("../proof/json-schema")).compileFault,
  conform: async () => (await import("../proof/json-schema")).conformance,
  intake: async () => (await import("../config/intake/intake")).runIntake,
  report: async () => (await import("../report/html")).reportHtml,
};

async function replyTo({ name, args }: Request): Promise<Reply> {
  try {
    return { result: await (await JOBS[name]())(...(args as never[])) };
  } catch (error) {
    return { error: messageOf(error), ...(error instanceof Problem && { fix: error.fix, kind: error.kind }) };
  }
}

process.once("message", async (request: Request) => process.send?.(await replyTo(request)));
process.once("disconnect", () => process.exit());
