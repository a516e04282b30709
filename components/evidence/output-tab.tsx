// One check in full: its command, its commit and its output.
import { ScrollText } from "lucide-react";
import type { Run } from "@/server/core/run";
import { describeCheck } from "@/server/core/ship-gate";
import { Empty } from "../ui/empty";
import { Commit, Exact } from "../ui/text";
import { ToneIcon } from "../ui/tone";
import { CheckOutput } from "./check-output";
import { CHECK_TONES, checkTitle } from "./check-row";

export function OutputTab({ run, checkId }: { run: Run; checkId: string | undefined }) {
  const check = run.checks.find(({ id }) => id === checkId);
  if (!check) {
    return (
      <Empty icon={ScrollText} title="This run has no such check">
        Pick one in the evidence to see its output.
      </Empty>
    );
  }
  return (
    <>
      <div className="shrink-0 border-b px-4 py-2">
        <p className="flex flex-wrap items-center gap-x-1.5">
          <ToneIcon tone={CHECK_TONES[check.status]} />
          <span className="font-medium">{checkTitle(check)}</span> {describeCheck(check)}
          <span className="ml-auto text-muted text-xs">
            on <Commit id={check.commit} />
          </span>
        </p>
        <pre className="written max-h-20 overflow-y-auto text-muted text-xs">
          $ <Exact text={check.command} />
        </pre>
      </div>
      <CheckOutput key={check.id} runId={run.id} check={check} />
    </>
  );
}
