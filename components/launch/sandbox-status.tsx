// Whether a run launched now would have a sandbox and, if not, how to get one.
import type { Sandbox } from "@/server/core/model/run";
import { CauseAndFix, Notice } from "../ui/notice";
import { StatusLine } from "../ui/tone";

export function SandboxStatus({ sandbox }: { sandbox: Sandbox }) {
  return (
    <section aria-label="Sandbox" className="flex flex-col gap-1.5">
      <h2 className="font-medium">Sandbox</h2>
      {sandbox.kind ? (
        <StatusLine tone="good" text={`Commands and checks run under ${sandbox.kind}.`} />
      ) : (
        <Notice tone="warn">
          <CauseAndFix cause={sandbox.cause} fix={sandbox.fix} />
          <p className="mt-1">
            You can still launch. The gate still asks, but what it allows runs with your own rights.
          </p>
        </Notice>
      )}
    </section>
  );
}
