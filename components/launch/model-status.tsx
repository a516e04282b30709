// Whether the team's agent programs have a model and, if not, how to add one.
import type { Readiness } from "@/server/core/api";
import { Button } from "../ui/button";
import { CopyableCommand } from "../ui/copy";
import { CauseAndFix, Failure, Notice } from "../ui/notice";
import { StatusLine } from "../ui/tone";
import { DemoButton } from "./demo-button";

const MODELS_NAMED = 2;

type Props = {
  readiness: Readiness[] | undefined;
  rehearsing: boolean;
  error: unknown;
  checking: boolean;
  onCheck: () => unknown;
};

export function ModelStatus({ readiness, rehearsing, error, checking, onCheck }: Props) {
  const describe = (runtime: Readiness) =>
    runtime.ready ? (
      <StatusLine key={runtime.runtime} tone="good" text={readyText(runtime)} />
    ) : (
      <Notice key={runtime.runtime} tone="warn">
        <div className="flex flex-col gap-2 pb-1">
          <CauseAndFix cause={runtime.cause} fix={runtime.fix} />
          {runtime.command && <CopyableCommand command={runtime.command} />}
          <div className="flex flex-wrap gap-2">
            <Button disabled={checking} onClick={() => onCheck()}>
              Check again
            </Button>
            <DemoButton />
          </div>
        </div>
      </Notice>
    );
  return (
    <section aria-label="Model" className="flex flex-col gap-1.5">
      <h2 className="font-medium">Model</h2>
      {rehearsing ? (
        <StatusLine tone="good" text="None is needed: the script replaces it." />
      ) : (
        <>
          {!readiness && !error && <StatusLine tone="busy" text="Looking for a model…" />}
          {readiness?.map(describe)}
          <Failure error={error} retry={onCheck} />
        </>
      )}
    </section>
  );
}

function readyText({ runtime, version, models }: Extract<Readiness, { ready: true }>): string {
  const more = models.length > MODELS_NAMED ? ` and ${models.length - MODELS_NAMED} more` : "";
  const named = models.length > 0 ? `, with ${models.slice(0, MODELS_NAMED).join(", ")}${more}` : "";
  return `${runtime}${version ? ` ${version}` : ""} is ready${named}.`;
}
