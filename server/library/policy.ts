// `muster-control/policy`: the gate, and tools that are guarded as Muster guards its agents' calls.
export type { Approval, Risk } from "./approval";
export { type Action, createGate, type Gate, type GateOptions, type GateRules, type Judgement } from "./gate";
export { guardTool } from "./guard-tool";
export type { ApprovalRequest, AuditRecord, GrantStore, GuardedTool, ToolOptions, ToolOutcome } from "./tool-types";
