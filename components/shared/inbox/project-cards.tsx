// What is the owner's to settle about the project itself: a broken set-up, and the checks that the team proposes.
import { ListChecks, Wrench } from "lucide-react";
import { useCommand, useRun } from "@/components/client/queries";
import { runUrl } from "@/components/client/urls";
import { Button, ButtonLink } from "@/components/ui/button";
import { Hotkey } from "@/components/ui/keys";
import { Failure } from "@/components/ui/notice";
import { CodeBlock, Commit, Exact, Prose, Ticked } from "@/components/ui/text";
import { SendBack } from "../decisions/send-back";
import { StopButton } from "../decisions/stop";
import { CheckScope } from "../launch/check-scope";
import { Actions, Card, type CardProps } from "./card";

export function SetupCard({ need: { runId, at, commit, check } }: CardProps<"setup">) {
  const rerun = useCommand(runId, "checks", check.id, "rerun");
  const setup = useRun(runId).data?.run.checks.findLast(
    ({ kind, seat, claim }) => kind === "setup" && seat === null && claim === check.claim,
  );
  const broken = setup?.status === "failed" || setup?.status === "timed-out" ? setup : check;
  return (
    <Card icon={Wrench} tone="bad" title="The set-up is broken" at={at}>
      <Prose text={`The check "${check.name}" ${check.note ?? "could not run"}`.replace(/\.?$/, ".")} />
      <p className="text-muted">
        It fails on the base too, so <Commit id={commit} /> is not the cause and was not sent back. Put it right, then
        run the checks again.
      </p>
      <Actions>
        <Button hotkey="a" look="primary" disabled={rerun.isPending} onClick={() => rerun.mutate({})}>
          Run again
        </Button>
        <ButtonLink hotkey="v" href={runUrl(runId, { tab: "output", check: broken.id })}>
          See the output
        </ButtonLink>
        <Hotkey value="x">
          <StopButton runId={runId} />
        </Hotkey>
      </Actions>
      <Failure error={rerun.error} />
    </Card>
  );
}

/** A run that has `ended` has nobody to send them back to. */
export function ProposalCard({ need, ended }: CardProps<"proposal"> & { ended?: boolean }) {
  const { runId, at, commit, proposes } = need;
  const accept = useCommand<{ commit: string }>(runId, "proposal", "accept");
  const commands = [
    ...(proposes.setup ? [{ key: "", name: "Set-up", command: proposes.setup, spec: null }] : []),
    ...proposes.checks.map((spec) => ({ key: spec.name, name: spec.name, command: spec.command, spec })),
  ];
  return (
    <Card icon={ListChecks} tone="warn" title="The team proposes checks" at={at}>
      <p className="text-muted">
        The project has no check that runs tests, and <Commit id={commit} /> brings these. Once you accept them, Muster
        runs them
        {proposes.folder && <Ticked exact text={` in \`${proposes.folder}\``} />} and they count as proof.
      </p>
      <dl className="grid grid-cols-[fit-content(10rem)_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1.5">
        {commands.map(({ key, name, command, spec }) => (
          <div key={key} className="contents">
            <dt className="wrap-anywhere font-medium">{name}</dt>
            <dd className="flex flex-col gap-1">
              <CodeBlock>
                <Exact text={command} />
              </CodeBlock>
              {spec && <CheckScope spec={spec} />}
            </dd>
          </div>
        ))}
      </dl>
      <Actions>
        <Button hotkey="a" look="primary" disabled={accept.isPending} onClick={() => accept.mutate({ commit })}>
          Accept these checks
        </Button>
        <ButtonLink hotkey="v" href={runUrl(runId, { tab: "changes" })}>
          See the diff
        </ButtonLink>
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
