// The tests that a check names as failed. Those of the base can be excused.
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/notice";
import { Exact } from "@/components/ui/text";
import { TickBox } from "@/components/ui/tick-box";
import type { ExcuseInput } from "@/server/core/api/inputs";
import type { Check } from "@/server/core/model/evidence";
import type { Run } from "@/server/core/model/run";
import { checkOnBase, isExcusable } from "@/server/core/proof/standing";

const LIST = "flex max-h-44 flex-col gap-1 overflow-y-auto";

export function Failures({ run, check }: { run: Run; check: Check }) {
  const tests = [...new Set(check.failures)];
  if (tests.length === 0) return null;
  const old = checkOnBase(run, check)?.failures ?? [];
  const excused = run.project.excused.flatMap(({ check: name, test }) =>
    name === check.name && old.includes(test) ? [test] : [],
  );
  if (check.claim === null && isExcusable(check) && !run.archived && !run.landed) {
    return <Excuses runId={run.id} check={check.name} tests={tests} excused={excused} />;
  }
  const remark = (test: string) => {
    if (excused.includes(test)) return "excused";
    return check.claim !== null && old.includes(test) ? "fails on the base too" : null;
  };
  return (
    <ul aria-label="Failed tests" className={`${LIST} mt-1 pl-5.5 text-xs`}>
      {tests.map((test) => (
        <li key={test} className="wrap-anywhere border-edge border-l-2 pl-2">
          <Exact text={test} /> {remark(test) && <span className="text-muted">· {remark(test)}</span>}
        </li>
      ))}
    </ul>
  );
}

type Props = { runId: string; check: string; tests: string[]; excused: string[] };

function Excuses({ runId, check, tests, excused }: Props) {
  const excuse = useCommand<ExcuseInput>(runId, "excuse");
  const [edited, setEdited] = useState<string[] | null>(null);
  const picked = edited ?? excused;
  const changed = tests.some((test) => picked.includes(test) !== excused.includes(test));
  const save = () => excuse.mutate({ check, tests: picked }, { onSuccess: () => setEdited(null) });
  return (
    <fieldset aria-label={`Tests of ${check} to excuse`} className="mt-1 flex min-w-0 flex-col gap-1.5 pl-5.5 text-xs">
      <p className="text-muted">Tick those that may go on failing. Any other failure still stops the run.</p>
      <div className={LIST}>
        {tests.map((test) => (
          <TickBox key={test} value={test} picked={picked} onChange={setEdited}>
            <Exact text={test} /> {excused.includes(test) && <span className="text-muted">· excused</span>}
          </TickBox>
        ))}
      </div>
      <div className="flex gap-1.5 pb-0.5 empty:hidden">
        {changed && (
          <Button small look="primary" disabled={excuse.isPending} onClick={save}>
            Save excuses
          </Button>
        )}
        {tests.length > 3 && picked.length < tests.length && (
          <Button small onClick={() => setEdited(tests)}>
            Tick all {tests.length}
          </Button>
        )}
      </div>
      <Failure error={excuse.error} />
    </fieldset>
  );
}
