// Whether a guarded tool's call may run. Anything but a clear yes is a no.
import { NO_DISGUISE, signal, stepsAfterDenial } from "../context/signal";
import { messageOf } from "../core/errors";
import type { Risk } from "./approval";
import type { Judgement } from "./gate";
import type { ApprovalRequest, AuditRecord, GrantStore, ToolOptions } from "./tool-types";

/** `refusal` is null if it may run. */
type Decided = Pick<AuditRecord, "risk" | "decider"> & { refusal: string | null };

const GO_ON = "Go on without it, or tell the user what you need.";

export async function decide<Args>(
  tool: ToolOptions<Args>,
  grants: GrantStore,
  call: Omit<ApprovalRequest<Args>, "risk" | "reason">,
): Promise<Decided> {
  let risk: Risk | null = null;
  const refused = (cause: string, steps = [GO_ON]): Decided => ({
    risk,
    decider: "policy",
    refusal: signal("call-refused", cause, [...steps, NO_DISGUISE]),
  });
  try {
    const judgement = typeof tool.risk === "function" ? await tool.risk(call.args) : byLevel(tool.name, tool.risk);
    const { decision, reason, fix } = judgement;
    risk = judgement.risk;
    if (decision === "allow") return { risk, decider: "policy", refusal: null };
    if (decision !== "ask") return refused(reason, fix);
    const mayRemember = risk !== "critical";
    if (mayRemember && ((await grants.get(call.fingerprint)) ?? 0) > Date.now())
      return { risk, decider: "grant", refusal: null };
    if (!tool.approve) return refused(`${reason} That needs approval, and nobody is there to give it.`, fix);

    const approval = await tool.approve({ ...call, risk, reason });
    call.signal.throwIfAborted();
    if (approval.decision === "once" || approval.decision === "remember") {
      if (approval.decision === "remember" && mayRemember)
        await grants.set(call.fingerprint, Date.now() + approval.minutes * 60_000);
      return { risk, decider: "approver", refusal: null };
    }
    const steps = stepsAfterDenial(approval.note && `Follow the user's note: ${approval.note}`, GO_ON);
    return {
      risk,
      decider: "approver",
      refusal: signal("call-denied", "The user denied this call.", steps),
    };
  } catch (error) {
    return refused(`The call could not be approved: ${messageOf(error).slice(0, 500)}`);
  }
}

function byLevel(name: string, risk: Risk): Omit<Judgement, "fingerprint"> {
  return { decision: risk === "read" ? "allow" : "ask", risk, reason: `The risk of ${name} is ${risk}.`, fix: [GO_ON] };
}
