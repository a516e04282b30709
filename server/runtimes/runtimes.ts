// The agent programs that Muster can drive.
import { Problem } from "../core/errors";
import type { RuntimeName } from "../core/team";
import { pi } from "./pi/pi";
import type { Runtime } from "./runtime";

export const RUNTIMES: Partial<Record<RuntimeName, Runtime>> = { pi };

export function runtimeOf(name: RuntimeName): Runtime {
  const runtime = RUNTIMES[name];
  if (runtime) return runtime;
  throw new Problem(
    `This version of Muster cannot drive the runtime "${name}".`,
    "Use `runtime: pi` in the team file.",
  );
}
