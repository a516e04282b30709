// A plan to read, edit and approve, together with the window of pre-approval.

import clsx from "clsx";
import { ListTodo } from "lucide-react";
import { useMemo, useState } from "react";
import { useCommand, useRun } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Loading } from "@/components/ui/empty";
import { LineEditor } from "@/components/ui/line-editor";
import { CauseAndFix, Failure, Notice } from "@/components/ui/notice";
import { clearDrafts, useDraft, whenSent } from "@/components/ui/use-draft";
import type { ApprovePlanInput } from "@/server/core/api/inputs";
import { isInForce } from "@/server/core/model/grant";
import { now } from "@/server/core/model/items";
import type { Run } from "@/server/core/model/run";
import type { Plan } from "@/server/core/model/task";
import { plannerOf } from "@/server/core/plan/planning";
import { plural } from "@/server/core/text";
import { PreApproveFields, preApprovalOf, readPreApproval } from "../launch/pre-approve";
import { Challenge } from "../plan/challenge";
import { PlannedTasks } from "../plan/planned-tasks";
import { readPlan } from "../plan/read-plan";
import { Revise } from "../plan/revise";
import { Actions, Card, type CardProps } from "./card";

export function PlanCard({ need: { runId, at, plan } }: CardProps<"plan">) {
  const { data, error, isPending, refetch } = useRun(runId);
  return (
    <Card icon={ListTodo} tone="warn" title="Approve the plan" at={at}>
      {data ? <PlanReview run={data.run} plan={plan} /> : <Failure error={error} retry={refetch} />}
      {isPending && <Loading what="the plan" />}
    </Card>
  );
}

function PlanReview({ run, plan }: { run: Run; plan: Plan }) {
  const approve = useCommand<ApprovePlanInput>(run.id, "plan", "approve");
  const scope = `${run.id}/plan/${plan.id}`;
  const clear = () => clearDrafts(scope);
  const [markdown, setMarkdown] = useDraft(`${scope}/markdown`, plan.markdown);
  const [editing, setEditing] = useState(markdown !== plan.markdown);
  const [preApproval, setPreApproval] = useDraft(
    `${scope}/pre-approval`,
    preApprovalOf(run.authorization && isInForce(run.authorization, now()) ? run.authorization : null),
  );
  const { tasks, fault } = useMemo(() => readPlan(markdown, run.team), [markdown, run.team]);
  const { authorize, faults } = readPreApproval(preApproval);
  const edited = markdown !== plan.markdown;
  // An empty window replaces the one given at launch; none at all would leave that in force.
  const emptied = run.authorization
    ? { minutes: preApproval.minutes, packages: [], paths: [], commands: [] }
    : undefined;
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <p className="min-w-56 flex-1 text-muted">
          {!fault && `${plural(tasks.length, "task")}. `}Approving lets Muster run the Verify commands shown here.
        </p>
        {edited && (
          <Button hotkey="u" small look="quiet" onClick={() => setMarkdown(plan.markdown)}>
            Undo my edits
          </Button>
        )}
        <Button hotkey="e" small aria-expanded={editing} onClick={() => setEditing(!editing)}>
          {editing ? "Hide the Markdown" : "Edit the Markdown"}
        </Button>
      </div>
      <div className={clsx("grid grid-cols-1 items-start gap-3", editing && "@4xl:grid-cols-2")}>
        {editing && (
          <LineEditor
            autoFocus
            aria-label="Plan as Markdown"
            className="max-h-[28rem] rounded-md border border-edge focus-within:border-accent"
            value={markdown}
            fault={fault}
            onChange={setMarkdown}
          />
        )}
        {fault ? (
          <Notice tone="bad">
            <CauseAndFix cause={fault.line ? `Line ${fault.line}: ${fault.cause}` : fault.cause} fix={fault.fix} />
          </Notice>
        ) : (
          <PlannedTasks tasks={tasks} />
        )}
      </div>
      {plan.challenge && <Challenge challenge={plan.challenge} stale={edited} />}
      <PreApproveFields className="py-1" draft={preApproval} faults={faults} onChange={setPreApproval} />
      <Actions>
        <Button
          hotkey="a"
          look="primary"
          disabled={fault !== null || faults.length > 0 || approve.isPending}
          onClick={() =>
            whenSent(approve.mutateAsync({ plan: plan.id, markdown, authorize: authorize ?? emptied }), clear)
          }
        >
          {edited ? "Approve edited plan" : "Approve plan"}
        </Button>
        {plannerOf(run) && <Revise runId={run.id} edited={edited ? markdown : null} onSent={clear} />}
      </Actions>
      <Failure error={approve.error} />
    </>
  );
}
