// A call that waits for the owner, or several like ones that are decided together: who, what and why.
import clsx from "clsx";
import { Layers, ShieldQuestionMark } from "lucide-react";
import { useId, useState } from "react";
import { useDecision, useRun } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Form, Input } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { Ticked } from "@/components/ui/text";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import type { DecisionInput } from "@/server/core/api/inputs";
import { describeAccess, leavesSandbox } from "@/server/core/model/access-text";
import type { Action, Call } from "@/server/core/model/call";
import { plural } from "@/server/core/text";
import { CallDetail, RiskBadge } from "../calls/call-detail";
import { AccessNote, Reasons } from "../calls/judgement";
import { Card, type CardProps } from "./card";
import { DEFAULT_REMEMBER, RememberChoice } from "./remember-choice";
import type { Group } from "./use-groups";

const WANTS: Record<Action["kind"], string> = {
  shell: "run a command",
  read: "read a path",
  write: "write a file",
  team: "use a tool",
  connect: "connect to a host",
  other: "use a tool",
};

export function ApprovalCard({ need: { runId, at, call }, group }: CardProps<"approval"> & { group: Group }) {
  const members = group.rows.flatMap(({ item, gone }) => (item.kind === "approval" ? { ...item.call, gone } : []));
  const open = members.filter(({ gone }) => !gone).map(({ id }) => id);
  const several = members.length > 1;
  const all = members.length === 2 ? "both" : "all";
  const decision = useDecision(runId);
  const [note, setNote, clearNote] = useDraft(`${runId}/calls/${call.id}`, "");
  const decide = (input: DecisionInput) =>
    whenSent(decision.mutateAsync({ calls: open, input: { ...input, note: note.trim() || undefined } }), clearNote);
  const [choice, setChoice] = useState(DEFAULT_REMEMBER);
  const { offer, risk } = call.judgement;
  const remember = { ...choice, pattern: choice.pattern && offer !== null };
  const scope = useId();
  const shared = members.every((member) => grounds(member) === grounds(call));
  const marks = (
    <>
      <RiskBadge risk={risk} />
      {several && (
        <Button small look="quiet" hotkey="u" className="-my-0.5" onClick={group.split}>
          Ungroup
        </Button>
      )}
      {group.others.length > 0 && (
        <Button small look="quiet" hotkey="g" className="-my-0.5 text-accent!" onClick={group.gather}>
          Group with {plural(group.others.length, "like request")}
        </Button>
      )}
    </>
  );
  const title = several ? `${members.length} similar requests` : `${call.seat} wants to ${WANTS[call.action.kind]}`;
  return (
    <Card icon={several ? Layers : ShieldQuestionMark} tone="warn" title={title} at={at} marks={marks}>
      {several ? (
        <ul aria-label="Requests" className="flex flex-col gap-1.5">
          {members.map((member) => (
            <li
              key={member.id}
              inert={member.gone}
              className={clsx(
                "grid gap-x-3 @lg:grid-cols-[7rem_minmax(0,1fr)]",
                member.gone && "line-through opacity-40",
              )}
            >
              <span className="wrap-anywhere font-medium text-xs @lg:pt-2">{member.seat}</span>
              <div className="flex min-w-0 flex-col gap-1.5">
                <Said call={member} />
                <CallDetail call={member} />
                {!shared && <Grounds runId={runId} call={member} />}
              </div>
            </li>
          ))}
        </ul>
      ) : (
        <>
          <Said call={call} />
          <CallDetail call={call} />
        </>
      )}
      {shared && <Grounds runId={runId} call={call} />}
      <Form className="flex flex-wrap items-center gap-2" onSubmit={() => decide({ decision: "deny" })}>
        <Input
          aria-label="Note to the agent"
          placeholder={`Note for ${several ? all : call.seat} (Enter denies)`}
          className="@3xl:order-1 @3xl:flex-1 @max-3xl:basis-full"
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
        <Button
          look="primary"
          hotkey="a"
          className="@max-md:grow"
          disabled={decision.isPending}
          onClick={() => decide({ decision: "once" })}
        >
          {several ? `Approve ${all} once` : "Approve once"}
        </Button>
        <Button
          type="submit"
          look="danger"
          hotkey="d"
          className="@3xl:order-1 @max-md:grow"
          disabled={decision.isPending}
        >
          {several ? `Deny ${all}` : "Deny"}
        </Button>
        <Button
          hotkey="m"
          aria-describedby={scope}
          className="@max-md:basis-full"
          disabled={decision.isPending}
          onClick={() => decide({ decision: "remember", ...remember })}
        >
          Approve and remember
        </Button>
        <RememberChoice id={scope} offer={offer} several={several} value={remember} onChange={setChoice} />
      </Form>
      <Failure error={decision.error} />
    </Card>
  );
}

/** These are the agent's own words, which prove nothing about the call, so they are set apart from it. */
function Said({ call: { said, seat } }: { call: Call }) {
  if (!said) return null;
  return (
    <blockquote className="written border-l-2 pl-2.5 text-muted">
      <span className="font-medium">{seat} said:</span> <Ticked text={said.replace(/\n\s*\n/g, "\n")} />
    </blockquote>
  );
}

/** Equal for calls of which `Grounds` says the same. */
function grounds({ action, judgement: { reason, findings, access } }: Call): string {
  return JSON.stringify([action.kind, reason, findings, describeAccess(access)]);
}

function Grounds({ runId, call: { action, judgement } }: { runId: string; call: Call }) {
  const sandbox = useRun(runId).data?.run.sandbox;
  // The warning does not wait for the run to load: the buttons do not either.
  const showsAccess = sandbox ? sandbox.kind !== null : leavesSandbox(judgement.access);
  return (
    <>
      <Reasons judgement={judgement} />
      {showsAccess && action.kind === "shell" && <AccessNote access={judgement.access} />}
    </>
  );
}
