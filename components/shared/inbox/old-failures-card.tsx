// Tests that failed before the work and still fail. Only the owner can say whether they may.
import { FlaskConicalOff } from "lucide-react";
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Hotkey } from "@/components/ui/keys";
import { Failure } from "@/components/ui/notice";
import { Commit, Exact } from "@/components/ui/text";
import { TickBox } from "@/components/ui/tick-box";
import type { ExcusesInput } from "@/server/core/api/inputs";
import { plural } from "@/server/core/text";
import { SendBack } from "../decisions/send-back";
import { Answer } from "../runs/answer";
import { Actions, Card, type CardProps } from "./card";

const keyOf = (check: string, test: string): string => JSON.stringify([check, test]);

export function OldFailuresCard({ need: { runId, at, commit, summary, checks, ended } }: CardProps<"old-failures">) {
  const excuse = useCommand<ExcusesInput>(runId, "excuses");
  const rows = checks.flatMap(({ check, tests }) => tests.map((test) => ({ key: keyOf(check, test), check, test })));
  const [edited, setEdited] = useState<string[] | null>(null);
  const picked = edited ?? rows.map(({ key }) => key);
  const save = () => {
    const excuses = checks.map(({ check, tests, excused }) => ({
      check,
      tests: [...excused, ...tests.filter((test) => picked.includes(keyOf(check, test)))],
    }));
    excuse.mutate({ checks: excuses }, { onSuccess: () => setEdited(null) });
  };
  return (
    <Card icon={FlaskConicalOff} tone="warn" title={`${plural(rows.length, "test")} failed before the work`} at={at}>
      <p className="text-muted">
        <Commit id={commit} /> breaks no test, but these fail on the base and still do. Once all are excused, the work
        goes on to its review.
      </p>
      <fieldset aria-label="Tests to excuse" className="flex max-h-44 min-w-0 flex-col gap-1 overflow-y-auto">
        {rows.map(({ key, check, test }) => (
          <TickBox key={key} value={key} picked={picked} onChange={setEdited}>
            <Exact text={test} /> {checks.length > 1 && <span className="text-muted">· {check}</span>}
          </TickBox>
        ))}
      </fieldset>
      <p className="text-muted text-xs">The claim says:</p>
      <Answer text={summary} />
      <Actions>
        <Button hotkey="a" look="primary" disabled={excuse.isPending || picked.length === 0} onClick={save}>
          Excuse {plural(picked.length, "test")}
        </Button>
        {!ended && (
          <Hotkey value="d">
            <SendBack runId={runId} commit={commit} />
          </Hotkey>
        )}
      </Actions>
      <Failure error={excuse.error} />
    </Card>
  );
}
