// `muster-control`: start a run, follow it and steer it.
export type { Approval, Risk } from "./approval";
export { startRun } from "./run";
export type { Run, RunEvent, RunEventType, RunOptions, RunResult, WaitingCall } from "./run-types";
