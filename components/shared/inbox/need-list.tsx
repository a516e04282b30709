// The rows of "Needs you". A decided row keeps its place, marked as settled, until the pointer leaves.
import clsx from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { Row } from "@/components/ui/use-steady";
import type { Need } from "@/server/core/model/need";
import { ApprovalCard } from "./approval-card";
import { KeyScope } from "./card";
import { DisputeCard, ExamCard } from "./exam-cards";
import { ForgeFaultCard, ForgeRoundsCard } from "./forge-cards";
import { FinishedCard, UnprovenCard, WeakenedCard } from "./gate-cards";
import { GoalCard } from "./goal-card";
import { InterviewCard } from "./interview-card";
import { LimitCard } from "./limit-card";
import { LoopingCard } from "./looping-card";
import { MessageCard } from "./message-card";
import { OldFailuresCard } from "./old-failures-card";
import { PlanCard } from "./plan-card";
import { ProposalCard, SetupCard } from "./project-cards";
import { DialogCard, StalledCard, TroubleCard } from "./seat-cards";
import { TaskCard } from "./task-card";
import { UnansweredCard } from "./unanswered-card";
import { type Group, useGroups } from "./use-groups";

/** `source` names a need's run, where the list spans several. */
export function NeedList({ rows, source }: { rows: Row<Need>[]; source?: (need: Need) => ReactNode }) {
  return (
    <ul className="flex flex-col gap-2">
      {useGroups(rows).map((group) => {
        const gone = group.rows.every((row) => row.gone);
        return (
          <li key={group.id} className="card relative">
            <div inert={gone} aria-hidden={gone} className={clsx("transition-opacity", gone && "opacity-25")}>
              <KeyScope needs={group.rows.map(({ item }) => item.id)}>
                {source?.(group.first)}
                <NeedCard group={group} />
              </KeyScope>
            </div>
            {gone && (
              <p className="card -translate-1/2 absolute top-1/2 left-1/2 flex items-center gap-1.5 px-3 py-1.5 font-medium shadow-sm">
                <Check aria-hidden className="size-3.5 text-good" /> Settled
              </p>
            )}
          </li>
        );
      })}
    </ul>
  );
}

function NeedCard({ group }: { group: Group }) {
  const need = group.first;
  switch (need.kind) {
    case "approval":
      return <ApprovalCard need={need} group={group} />;
    case "message":
      return <MessageCard need={need} />;
    case "trouble":
      return need.trouble.kind === "dialog" ? <DialogCard need={need} /> : <TroubleCard need={need} />;
    case "looping":
      return <LoopingCard need={need} />;
    case "unanswered":
      return <UnansweredCard need={need} />;
    case "interview":
      return <InterviewCard need={need} />;
    case "goal":
      return <GoalCard need={need} />;
    case "plan":
      return <PlanCard need={need} />;
    case "task":
      return <TaskCard need={need} />;
    case "limit":
      return <LimitCard need={need} />;
    case "setup":
      return <SetupCard need={need} />;
    case "proposal":
      return <ProposalCard need={need} />;
    case "stalled":
      return <StalledCard need={need} />;
    case "weakened":
      return <WeakenedCard need={need} />;
    case "old-failures":
      return <OldFailuresCard need={need} />;
    case "exam":
      return <ExamCard need={need} />;
    case "dispute":
      return <DisputeCard need={need} />;
    case "rounds":
    case "unproven":
      return <UnprovenCard need={need} />;
    case "forge":
      return <ForgeFaultCard need={need} />;
    case "forge-rounds":
      return <ForgeRoundsCard need={need} />;
    case "finished":
      return <FinishedCard need={need} />;
  }
}
