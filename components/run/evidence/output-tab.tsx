// One check in full: its command, its commit and its output.
import { ScrollText } from "lucide-react";
import { useEffect, useRef } from "react";
import { replaceView } from "@/components/client/page-query";
import { useRunUrl } from "@/components/client/use-run-url";
import { Empty } from "@/components/ui/empty";
import { Segments } from "@/components/ui/segments";
import { Commit, Exact } from "@/components/ui/text";
import type { Check } from "@/server/core/model/evidence";
import type { Run } from "@/server/core/model/run";
import { CheckOutput } from "./check-output";
import { readingOf } from "./check-reading";
import { CheckIcon, checkTitle } from "./check-row";

export function OutputTab({ run, checkId }: { run: Run; checkId: string | undefined }) {
  const runUrl = useRunUrl(run.id);
  const check = run.checks.find(({ id }) => id === checkId);
  const attempts = run.checks.filter((other) => check && isSameCheck(check, other));
  useFollowRerun(run.id, checkId, attempts.at(-1)?.id);
  if (!check) {
    return (
      <Empty icon={ScrollText} title="This run has no such check">
        Pick one in the evidence to see its output.
      </Empty>
    );
  }
  const segments = attempts.map(({ id }, index) => ({
    href: runUrl({ tab: "output", check: id }),
    current: id === check.id,
    label: `Attempt ${index + 1}`,
  }));
  return (
    <>
      {segments.length > 1 && (
        <div className="shrink-0 border-b px-2.5 py-1.5">
          <Segments label="Attempts" segments={segments} />
        </div>
      )}
      <div className="shrink-0 border-b px-4 py-2">
        <p className="flex flex-wrap items-center gap-x-1.5">
          <CheckIcon run={run} check={check} />
          <span className="font-medium">{checkTitle(check)}</span> {readingOf(run, check).words}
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

function isSameCheck(a: Check, b: Check): boolean {
  return a.kind === b.kind && a.name === b.name && a.claim === b.claim && a.seat === b.seat;
}

/** Whoever is looking at the latest attempt moves on with it. An earlier one that was picked stays. */
function useFollowRerun(runId: string, shown: string | undefined, latest: string | undefined): void {
  const before = useRef(latest);
  const latestUrl = useRunUrl(runId)({ tab: "output", check: latest });
  useEffect(() => {
    if (shown === before.current && latest && latest !== shown) replaceView(latestUrl);
    before.current = latest;
  }, [latestUrl, shown, latest]);
}
