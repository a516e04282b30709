// Which agent programs can be used and, for the others, why not and what to do.
import { ChevronRight } from "lucide-react";
import type { Readiness } from "@/server/core/api/views";
import { DemoButton } from "../shared/launch/demo-button";
import { isUsable, type Programs } from "../shared/launch/programs";
import { Button } from "../ui/button";
import { CopyableCommand } from "../ui/copy";
import { Failure, Notice } from "../ui/notice";
import { Ticked } from "../ui/text";
import { StatusLine, ToneIcon } from "../ui/tone";

type Props = { programs: Programs; error: unknown; checking: boolean; onCheck: () => unknown };

export function RuntimeStatus({ programs: { all, rehearsing }, error, checking, onCheck }: Props) {
  const unusable = all.filter((program) => !isUsable(program, rehearsing));
  const none = all.length > 0 && unusable.length === all.length;
  return (
    <section aria-label="Agent programs" className="flex flex-col gap-1.5">
      <div className="flex h-5 items-center justify-between">
        <h2 className="font-medium">Agent programs</h2>
        {unusable.length > 0 && (
          <Button small look="quiet" disabled={checking} onClick={() => onCheck()}>
            Check again
          </Button>
        )}
      </div>
      {all.length === 0 && !error && <StatusLine tone="busy" text="Looking for agent programs…" />}
      {none && (
        <Notice tone="warn">
          <div className="flex flex-col items-start gap-2 pb-1">
            <p>
              <span className="font-medium">No program has a model yet.</span> Set up any one of those below, or watch
              the demo, which needs none.
            </p>
            <DemoButton />
          </div>
        </Notice>
      )}
      {all.map((program) => (
        <div key={program.runtime} className="flex flex-col gap-1.5">
          {program.ready || isUsable(program, rehearsing) ? (
            <StatusLine tone="good" text={usableText(program, rehearsing)} />
          ) : (
            <Obstacle program={program} open={none} />
          )}
          {program.warning && <Notice tone="warn">{program.warning}</Notice>}
        </div>
      ))}
      <Failure error={error} retry={onCheck} />
    </section>
  );
}

function Obstacle({ program, open }: { program: Extract<Readiness, { ready: false }>; open: boolean }) {
  return (
    <details open={open} className="group">
      <summary className="flex gap-2 text-muted hover:text-ink group-open:text-ink">
        <ToneIcon tone="quiet" className="mt-[3px]" />
        <span className="wrap-anywhere min-w-0 flex-1">
          <Ticked text={program.cause} />
        </span>
        <ChevronRight aria-hidden className="mt-[3px] size-3.5 shrink-0 text-muted group-open:rotate-90" />
      </summary>
      <div className="flex flex-col gap-1.5 pt-0.5 pb-1.5 pl-5.5">
        <p className="written text-muted text-xs">
          <Ticked text={program.fix} />
        </p>
        {program.command && <CopyableCommand command={program.command} />}
      </div>
    </details>
  );
}

function usableText(program: Readiness, rehearsing: boolean): string {
  const name = [program.title, program.version].filter(Boolean).join(" ");
  if (rehearsing) return `${name} can rehearse.`;
  return `${name} is ready${program.ready && program.subscription ? ", on a subscription" : ""}.`;
}
