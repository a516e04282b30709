// What the ship gate leaves to the owner: weakened checks, work that is not proved, and finished runs.

import { CircleCheck, CircleMinus, CircleX, GitMerge, Repeat, Scale } from "lucide-react";
import { useCommand } from "@/components/client/queries";
import { runUrl } from "@/components/client/urls";
import { Button, ButtonLink } from "@/components/ui/button";
import { Hotkey } from "@/components/ui/keys";
import { Failure } from "@/components/ui/notice";
import { CodeBlock, Commit } from "@/components/ui/text";
import { isForTheTeam, type LeftBehind } from "@/server/core/model/left-behind";
import { reasonsWithoutClaim } from "@/server/core/proof/steps";
import { plural } from "@/server/core/text";
import { ArchiveButton } from "../decisions/archive";
import { LandButton } from "../decisions/land";
import { OverrideButton } from "../decisions/override";
import { Reasons } from "../decisions/reasons";
import { SendBack } from "../decisions/send-back";
import { StopButton } from "../decisions/stop";
import { Findings } from "../evidence/findings";
import { Answer, UNCHECKED } from "../runs/answer";
import { ChangeSummary } from "../runs/change-summary";
import { Actions, Card, type CardProps } from "./card";

export function WeakenedCard({ need: { runId, at, commit, findings, ended } }: CardProps<"weakened">) {
  const accept = useCommand<{ commit: string }>(runId, "accept");
  const isWeakened = findings.some(({ needs }) => needs !== "oracle");
  return (
    <Card
      icon={Scale}
      tone="warn"
      title={isWeakened ? "The checks were weakened" : "The oracle left findings without a ruling"}
      at={at}
    >
      <p className="text-muted">
        The checks pass on <Commit id={commit} />, but{" "}
        {isWeakened ? "ask less than they did on the base" : "nobody has said that the goal calls for this"}.
      </p>
      <div tabIndex={findings.length > 2 ? 0 : undefined} className="max-h-64 overflow-y-auto">
        <Findings runId={runId} findings={findings} />
      </div>
      <Actions>
        <Button hotkey="a" disabled={accept.isPending} onClick={() => accept.mutate({ commit })}>
          Accept changes
        </Button>
        <ChangesLink runId={runId} />
        {!ended && (
          <Hotkey value="d">
            <SendBack runId={runId} commit={commit} />
          </Hotkey>
        )}
      </Actions>
      <Failure error={accept.error} />
    </Card>
  );
}

export function UnprovenCard({ need }: CardProps<"rounds" | "unproven">) {
  const { runId, at, commit, reasons } = need;
  const spent = need.kind === "rounds";
  const title = spent ? `Not proved after ${plural(need.rounds, "round")} of rework` : "The work is not proved";
  return (
    <Card icon={spent ? Repeat : Scale} tone="warn" title={title} at={at}>
      <Reasons reasons={reasons} />
      <Actions>
        <Hotkey value="d">
          <SendBack runId={runId} commit={commit} />
        </Hotkey>
        <Hotkey value="w">
          <OverrideButton runId={runId} commit={commit} reasons={reasons} />
        </Hotkey>
        <Hotkey value="x">
          <StopButton runId={runId} />
        </Hotkey>
      </Actions>
    </Card>
  );
}

export function FinishedCard({
  need: { runId, at, commit, outcome, reasons, answer, explanation, leftBehind, unclaimed },
}: CardProps<"finished">) {
  if (leftBehind && outcome === "ship") return <LeftBehindCard runId={runId} at={at} {...leftBehind} />;
  if (outcome === "answered" || (outcome === "ship" && explanation)) {
    return (
      <Card
        icon={explanation ? CircleMinus : CircleCheck}
        tone={explanation ? "quiet" : "good"}
        title={explanation ? "Nothing was changed" : "Answered"}
        at={at}
      >
        <Answer text={explanation ?? answer ?? ""} />
        <p className="text-muted text-xs">{explanation ? "There is nothing to land." : UNCHECKED}</p>
        <Actions>
          <ButtonLink hotkey="r" href={runUrl(runId)}>
            Follow up
          </ButtonLink>
          <Hotkey value="x">
            <ArchiveButton runId={runId} />
          </Hotkey>
        </Actions>
      </Card>
    );
  }
  const ships = outcome === "ship";
  const title = ships ? "Ready to land" : "Ended without shipping";
  return (
    <Card icon={ships ? CircleCheck : CircleX} tone={ships ? "good" : "bad"} title={title} at={at}>
      {ships && <ChangeSummary runId={runId} commit={commit} />}
      {ships && reasons.length > 0 && <p className="text-muted">It ships by your override, although:</p>}
      {explanation && <Answer text={explanation} />}
      {reasons.length > 0 && <Reasons reasons={unclaimed ? reasonsWithoutClaim(reasons) : reasons} />}
      <Actions>
        {ships && (
          <Hotkey value="l">
            <LandButton runId={runId} />
          </Hotkey>
        )}
        <ChangesLink runId={runId} />
        <Hotkey value="x">
          <ArchiveButton runId={runId} />
        </Hotkey>
      </Actions>
    </Card>
  );
}

/** Sending it back merges the target in, after which the conflict or the failure goes to its author. */
function LeftBehindCard({ runId, at, commit, reasons, output }: LeftBehind & { runId: string; at: string }) {
  const update = useCommand<{ commit: string }>(runId, "update");
  const sendsBack = isForTheTeam(reasons);
  return (
    <Card icon={GitMerge} tone="warn" title="Proved alone, but left by Land all" at={at}>
      {reasons.map(({ detail }) => (
        <p key={detail} className="written">
          {detail}
        </p>
      ))}
      {output && (
        <details>
          <summary className="cursor-pointer text-muted text-xs">The end of its output</summary>
          <CodeBlock>{output}</CodeBlock>
        </details>
      )}
      <Actions>
        {sendsBack ? (
          <Button look="primary" hotkey="d" disabled={update.isPending} onClick={() => update.mutate({ commit })}>
            Send back
          </Button>
        ) : (
          <Hotkey value="l">
            <LandButton runId={runId} />
          </Hotkey>
        )}
        <ChangesLink runId={runId} />
        <Hotkey value="x">
          <ArchiveButton runId={runId} />
        </Hotkey>
      </Actions>
      <Failure error={update.error} />
    </Card>
  );
}

function ChangesLink({ runId }: { runId: string }) {
  return (
    <ButtonLink hotkey="v" href={runUrl(runId, { tab: "changes" })}>
      See the diff
    </ButtonLink>
  );
}
