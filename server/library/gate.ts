// The gate, for an agent that works in a folder outside any run.
import { z } from "zod";
import { placeIn } from "../cli/workspace-place";
import { readRules } from "../config/project/project-file";
import { Problem } from "../core/errors";
import { Action as AnyAction } from "../core/model/call";
import { Rules, withoutLoosenings } from "../core/model/rules";
import { Mode } from "../core/model/team";
import { judge } from "../policy/gate";
import type { Risk } from "./approval";

/** A path is absolute, or relative to the workspace. `recursive` marks a search through a folder's contents. */
export type Action =
  | { kind: "shell"; command: string }
  | { kind: "read"; path: string; recursive?: boolean }
  | { kind: "write"; path: string; content: string };

export type Judgement = {
  decision: "allow" | "ask" | "deny";
  risk: Risk;
  reason: string;
  /** Steps for an agent that is refused. */
  fix: string[];
  /** The same for every spelling of the call. */
  fingerprint: string;
};

/** As under `policy` in .muster/muster.yaml. */
export type GateRules = {
  ask?: "always" | "risky" | "never";
  commands?: { allow?: string[]; ask?: string[]; deny?: string[] };
  paths?: {
    "no-access"?: string[];
    "read-only"?: string[];
    "no-delete"?: string[];
    "no-open"?: string[];
    "no-edit"?: string[];
  };
};

export type GateOptions = {
  workspace: string;
  /** The default is `implement`. */
  mode?: "explore" | "plan" | "implement" | "oracle" | "factory" | "orchestrator";
  /** The default is the workspace's own rules, less those that allow more. */
  rules?: GateRules;
};

export type Gate = {
  /** Runs nothing. Throws only if it is given no action. */
  judge(action: Action): Judgement;
};

/** Reads the rules once, so that an agent cannot edit its own. */
export async function createGate({ workspace, mode = "implement", rules: given }: GateOptions): Promise<Gate> {
  const place = placeIn(workspace, checked(Mode, mode, "mode"), "Give the agent's folder as `workspace`.");
  const rules = given ? checked(Rules, given, "rules") : withoutLoosenings(await readRules(place.worktree));
  return {
    judge(action) {
      const { decision, risk, reason, fix, fingerprint } = judge(checked(AnyAction, action, "action"), place, {
        rules,
      });
      return { decision, risk, reason, fix: [...fix], fingerprint };
    },
  };
}

function checked<Value>(schema: z.ZodType<Value>, given: unknown, name: string): Value {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  throw new Problem(`The gate cannot use \`${name}\`:\n${z.prettifyError(parsed.error)}`, "See docs/library.md.");
}
