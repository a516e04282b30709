// What an agent is told when its program is started again after a long wait for the owner.
import { type Call, describeAction } from "../core/model/call";
import { signal } from "./signal";

export function woken(): string {
  return signal(
    "resumed",
    "While you waited for the owner, Muster ended your program and your background processes to free memory. Your files are as you left them.",
    ["Start again what you still need, and go on with your work."],
  );
}

export function approvedMeanwhile({ action, note }: Call): string {
  return signal("call-approved", `The owner has approved this call, which has not run yet: ${describeAction(action)}`, [
    "Make exactly the same call again. It will not ask a second time.",
    ...(note ? [`Follow the owner's note: ${note}`] : []),
  ]);
}
