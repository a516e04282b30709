// The five steps of a run's proof, and where the run stands.
import clsx from "clsx";
import type { Need } from "@/server/core/model/need";
import type { Run } from "@/server/core/model/run";
import { proofSteps, STEPS, type StepState } from "@/server/core/proof/steps";
import { type Tone, ToneIcon } from "../ui/tone";

const STATES: Record<StepState, [Tone, string]> = {
  done: ["good", "done"],
  current: ["busy", "under way"],
  held: ["warn", "waits for you"],
  failed: ["bad", "failed"],
  open: ["quiet", "not reached"],
};

export function ProofSteps({ run, needs }: { run: Run; needs: Need[] }) {
  const steps = proofSteps(run, needs);
  return (
    <ol
      aria-label="Steps of the proof"
      className="flex h-8 items-center text-xs max-sm:w-full max-sm:justify-between sm:gap-1.5"
    >
      {STEPS.map((step) => {
        const [tone, words] = STATES[steps[step]];
        return (
          <li
            key={step}
            aria-current={tone === "busy" || tone === "warn" ? "step" : undefined}
            className={clsx(
              "flex items-center gap-1 not-first:before:mr-0.5 not-first:before:h-px not-first:before:w-3 not-first:before:bg-edge max-sm:before:hidden",
              tone === "quiet" ? "text-muted" : tone !== "good" && "font-semibold",
            )}
          >
            <ToneIcon tone={tone} paused={tone === "busy" && run.pausedAt !== null} />
            <span className="capitalize">{step}</span>
            <span className="sr-only">: {words}. </span>
          </li>
        );
      })}
    </ol>
  );
}
