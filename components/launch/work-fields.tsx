// What a run is given beside its goal: whether that is a question, a plan file, and the team's input.
import type { LaunchInput } from "@/server/core/api/inputs";
import { messageOf } from "@/server/core/errors";
import { type Team, writerOf } from "@/server/core/model/team";
import { plannerOf, readsAsQuestion } from "@/server/core/plan/planning";
import { Field, Input, TextArea } from "../ui/field";
import { Fold } from "../ui/fold";
import { CodeBlock } from "../ui/text";
import { TickBox } from "../ui/tick-box";

/** `question` is null until the owner has said. */
export type WorkDraft = { question: boolean | null; plan: string; input: string };

export const NO_WORK: WorkDraft = { question: null, plan: "", input: "" };

type Work = { given: Pick<LaunchInput, "question" | "plan" | "input">; fault?: string };

export function readWork(draft: WorkDraft, goal: string, team: Team | undefined): Work {
  if (!team) return { given: {} };
  const plan = draft.plan.trim() || undefined;
  const question = draft.question ?? (!plan && (!writerOf(team) || (!plannerOf({ team }) && readsAsQuestion(goal))));
  const given = { question, plan: question ? undefined : plan };
  if (!team.input || !draft.input.trim()) return { given };
  try {
    return { given: { ...given, input: JSON.parse(draft.input) } };
  } catch (error) {
    return { given, fault: messageOf(error) };
  }
}

type Props = { work: Work; draft: WorkDraft; onChange: (draft: WorkDraft) => void };

export function QuestionBox({ work, draft, onChange }: Props) {
  return (
    <div className="-mt-2">
      <TickBox
        value="question"
        picked={work.given.question ? ["question"] : []}
        onChange={(picked) => onChange({ ...draft, question: picked.length > 0 })}
      >
        This is a question{" "}
        <span className="ml-1 text-muted text-xs">One agent reads and answers. Nothing changes.</span>
      </TickBox>
    </div>
  );
}

export function WorkFields({ team, work, draft, onChange }: Props & { team: Team }) {
  return (
    <>
      {!work.given.question && (
        <Field label="Plan file" hint="Optional: Markdown with a TaskList, absolute or in the repository.">
          {(control) => (
            <Input
              {...control}
              code
              placeholder="path/to/plan.md"
              value={draft.plan}
              onChange={({ target }) => onChange({ ...draft, plan: target.value })}
            />
          )}
        </Field>
      )}
      {team.input && (
        <>
          <Field
            label="Input"
            hint={work.fault ? <span className="text-bad">{work.fault}</span> : "JSON that meets the schema below."}
          >
            {(control) => (
              <TextArea
                {...control}
                rows={4}
                spellCheck={false}
                placeholder="{ }"
                className="font-mono text-xs"
                value={draft.input}
                onChange={({ target }) => onChange({ ...draft, input: target.value })}
              />
            )}
          </Field>
          <Fold title="Schema" className="-mt-2">
            <CodeBlock>{JSON.stringify(team.input, null, 2)}</CodeBlock>
          </Fold>
        </>
      )}
    </>
  );
}
