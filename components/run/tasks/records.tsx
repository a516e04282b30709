// What stands behind the tasks: the goal, the interview, the plan, discoveries and delegated jobs.

import { useRunUrl } from "@/components/client/use-run-url";
import { Challenge } from "@/components/shared/plan/challenge";
import { AppLink } from "@/components/ui/app-link";
import { Fold } from "@/components/ui/fold";
import { CodeBlock, Prose } from "@/components/ui/text";
import { ToneIcon } from "@/components/ui/tone";
import type { Run } from "@/server/core/model/run";
import type { Job } from "@/server/core/model/task";
import { OWNER } from "@/server/core/model/team";

const ROW = "border-t px-4 py-2.5";

export function Records({ run }: { run: Run }) {
  const { brief, questions, plans, discoveries, jobs } = run;
  const plan = plans.findLast(({ state }) => state === "approved") ?? plans.at(-1);
  const challenged = plans.findLast(({ challenge }) => challenge);
  return (
    <div className="mt-auto">
      {brief?.confirmedAt && (
        <Fold open title="Confirmed goal" className={ROW}>
          <Prose text={brief.text} />
        </Fold>
      )}
      {questions.length > 0 && (
        <Fold title="Interview" aside={questions.length} className={ROW}>
          {questions.map(({ id, question, answer }) => (
            <div key={id}>
              <Prose text={question} className="text-muted" />
              <Prose text={answer ?? "Not answered yet."} />
            </div>
          ))}
        </Fold>
      )}
      {plan && (
        <Fold title="Plan" aside={`${plan.state} · written by ${plan.by === OWNER ? "you" : plan.by}`} className={ROW}>
          {(plan.state === "approved" ? plans.filter(({ state }) => state === "approved") : [plan]).map((part) => (
            <CodeBlock key={part.id} whole>
              {part.markdown}
            </CodeBlock>
          ))}
          {challenged?.challenge && (
            <Challenge challenge={challenged.challenge} stale={challenged.state === "edited"} />
          )}
        </Fold>
      )}
      {discoveries.length > 0 && (
        <Fold title="Discoveries" aside={discoveries.length} className={ROW}>
          {discoveries.map(({ id, seat, text }) => (
            <div key={id}>
              <p className="text-muted text-xs">{seat}</p>
              <Prose text={text} />
            </div>
          ))}
        </Fold>
      )}
      {jobs.length > 0 && (
        <Fold title="Delegated jobs" aside={jobs.length} className={ROW}>
          {jobs.map((job) => (
            <JobRow key={job.id} run={run} job={job} />
          ))}
        </Fold>
      )}
    </div>
  );
}

function JobRow({ run, job: { id, by, specialist, seat, title, result } }: { run: Run; job: Job }) {
  const runUrl = useRunUrl(run.id);
  const tone = result ? (result.ok ? "good" : "bad") : seat && !run.endedAt ? "busy" : "quiet";
  return (
    <div className="flex gap-2">
      <ToneIcon tone={tone} className="mt-[3px]" />
      <div className="min-w-0 flex-1">
        <Prose text={title} className="font-medium" />
        <p className="text-muted text-xs">
          {id} · from {by} to{" "}
          {seat ? (
            <AppLink href={runUrl({ tab: "conversation", seat })} className="link">
              {seat}
            </AppLink>
          ) : (
            specialist
          )}
          {result?.ok === false && " · failed"}
        </p>
        {result && <Prose text={result.text} />}
        {result?.output !== undefined && <CodeBlock>{JSON.stringify(result.output, null, 2)}</CodeBlock>}
      </div>
    </div>
  );
}
