// An agent that cannot go on, or has stopped short.

import { CirclePause, SquareTerminal, TriangleAlert } from "lucide-react";
import { useAccess } from "@/components/client/access";
import { useCommand, useRun } from "@/components/client/queries";
import { launchUrl, runUrl } from "@/components/client/urls";
import { SwitchButton } from "@/components/shared/launch/switch-program";
import { Button, ButtonLink } from "@/components/ui/button";
import { CauseAndFix, Failure } from "@/components/ui/notice";
import { CodeBlock } from "@/components/ui/text";
import type { OwedWork, SeatTrouble } from "@/server/core/model/run";
import { plain } from "@/server/core/text";
import { Actions, Card, type CardProps } from "./card";

const TROUBLES: Record<SeatTrouble["kind"], string> = {
  hook: "was blocked by a hook",
  setup: "could not be set up",
  launch: "could not start",
  dialog: "is waiting at a dialog",
  exited: "has exited",
  provider: "cannot use its provider",
  stalled: "has stalled",
};

export function TroubleCard({ need: { runId, at, seat, trouble } }: CardProps<"trouble">) {
  const retry = useCommand(runId, "seats", seat, "retry");
  const output = plain(trouble.output).trim();
  return (
    <Card icon={TriangleAlert} tone="bad" title={`${seat} ${TROUBLES[trouble.kind]}`} at={at}>
      <CauseAndFix cause={trouble.cause} fix={trouble.fix} />
      {output && <CodeBlock>{output}</CodeBlock>}
      <Actions>
        <Button hotkey="a" look="primary" disabled={retry.isPending} onClick={() => retry.mutate({})}>
          Try again
        </Button>
        {trouble.kind === "setup" ? (
          <SetupLinks runId={runId} seat={seat} />
        ) : (
          <ButtonLink hotkey="v" href={runUrl(runId, { tab: "terminal", seat })}>
            Open terminal
          </ButtonLink>
        )}
        {trouble.kind !== "setup" && <SwitchButton runId={runId} seat={seat} />}
      </Actions>
      <Failure error={retry.error} />
    </Card>
  );
}

/** Only an answer in the terminal settles it, so there is nothing to try again. */
export function DialogCard({ need: { runId, at, seat, trouble } }: CardProps<"trouble">) {
  const title = `${seat} ${TROUBLES.dialog}`;
  const output = plain(trouble.output).trim();
  return (
    <Card icon={SquareTerminal} tone="warn" title={title} at={at}>
      <p className="written text-muted">
        {trouble.cause.startsWith(title) ? trouble.fix : `${trouble.cause} ${trouble.fix}`}
      </p>
      {output && <CodeBlock>{output}</CodeBlock>}
      <Actions>
        <ButtonLink hotkey="v" look="primary" href={runUrl(runId, { tab: "terminal", seat })}>
          Open terminal
        </ButtonLink>
      </Actions>
    </Card>
  );
}

/** A run's set-up is frozen at launch, so a wrong command takes a new run. */
function SetupLinks({ runId, seat }: { runId: string; seat: string }) {
  const run = useRun(runId).data?.run;
  if (!run) return null;
  const setup = run.checks.findLast((check) => check.kind === "setup" && check.seat === seat);
  return (
    <>
      {setup && (
        <ButtonLink hotkey="v" href={runUrl(runId, { tab: "output", check: setup.id })}>
          Open set-up output
        </ButtonLink>
      )}
      <ButtonLink hotkey="r" href={launchUrl({ repo: run.repo, goal: run.goal })}>
        Launch again
      </ButtonLink>
    </>
  );
}

const DEBTS: Record<OwedWork, string> = {
  claim: "making its claim",
  verdict: "giving its verdict",
  goal: "asking its questions or proposing the goal",
  plan: "handing in the plan",
  handover: "handing out the tasks",
};

export function StalledCard({ need: { runId, at, seat, owes, interrupted } }: CardProps<"stalled">) {
  const { isLimited } = useAccess();
  const retry = useCommand(runId, "seats", seat, "retry");
  return (
    <Card icon={CirclePause} tone="warn" title={`${seat} ${interrupted ? "was interrupted" : "has stalled"}`} at={at}>
      <p className="text-muted">
        {interrupted
          ? `It was interrupted in its terminal before ${DEBTS[owes]}. ${isLimited ? "Have" : "Type there, or have"} Muster prompt it.`
          : `It went idle without ${DEBTS[owes]}, despite reminders. Its terminal may show why.`}
      </p>
      <Actions>
        <Button hotkey="a" look="primary" disabled={retry.isPending} onClick={() => retry.mutate({})}>
          Prompt again
        </Button>
        <ButtonLink hotkey="v" href={runUrl(runId, { tab: "terminal", seat })}>
          Open terminal
        </ButtonLink>
      </Actions>
      <Failure error={retry.error} />
    </Card>
  );
}
