// The planner's questions, each answered by a suggestion or in the owner's own words.

import clsx from "clsx";
import { MessageCircleQuestionMark } from "lucide-react";
import { useId } from "react";
import { useCommand } from "@/components/client/queries";
import { AttachingTextArea } from "@/components/shared/attachments/attaching-text-area";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { Prose, Ticked } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import type { Question } from "@/server/core/model/task";
import { plural } from "@/server/core/text";
import { Actions, Card, type CardProps } from "./card";

/** `own` outranks `picked` unless it is blank. */
type Answer = { picked: string; own: string };

export function InterviewCard({ need: { id: needId, runId, at, questions } }: CardProps<"interview">) {
  const send = useCommand<{ answers: Record<string, string> }>(runId, "answers");
  const [given, setGiven, clear] = useDraft<Record<string, Answer>>(needId, {});
  const answerTo = ({ id, suggested }: Question): Answer => given[id] ?? { picked: suggested[0] ?? "", own: "" };
  const answers = Object.fromEntries(questions.map((it) => [it.id, answerTo(it).own.trim() || answerTo(it).picked]));
  const open = Object.values(answers).filter((answer) => !answer).length;
  const title = `${questions[0]?.seat} has ${plural(questions.length, "question")}`;
  return (
    <Card icon={MessageCircleQuestionMark} tone="warn" title={title} at={at}>
      <Form className="flex max-w-3xl flex-col gap-4" onSubmit={() => whenSent(send.mutateAsync({ answers }), clear)}>
        {questions.map((it) => (
          <QuestionField
            key={it.id}
            question={it}
            answer={answerTo(it)}
            onChange={(answer) => setGiven({ ...given, [it.id]: answer })}
          />
        ))}
        <Actions>
          <Button hotkey="a" type="submit" look="primary" disabled={open > 0 || send.isPending}>
            Send answers
          </Button>
          {open > 0 && <span className="text-muted text-xs">{plural(open, "question")} to go</span>}
        </Actions>
        <Failure error={send.error} />
      </Form>
    </Card>
  );
}

type Props = { question: Question; answer: Answer; onChange: (answer: Answer) => void };

function QuestionField({ question: { question, why, suggested }, answer, onChange }: Props) {
  const name = useId();
  const picked = answer.own.trim() ? null : answer.picked;
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="written font-medium">
        <Ticked text={question} />
      </legend>
      {why && <Prose text={why} className="mb-0.5 text-muted text-xs" />}
      {[...new Set(suggested)].map((choice, index) => (
        <label
          key={choice}
          className={clsx(
            "flex cursor-pointer items-start gap-2 rounded-md border px-2.5 py-[5px]",
            choice === picked ? "border-accent/70 bg-accent/5" : "hover:bg-sunken/60",
          )}
        >
          <input
            type="radio"
            name={name}
            className="mt-[3px] size-3.5 shrink-0 accent-accent-fill"
            checked={choice === picked}
            onChange={() => onChange({ picked: choice, own: "" })}
          />
          <span className="written min-w-0 flex-1">
            <Ticked text={choice} />
          </span>
          {index === 0 && <Badge>Recommended</Badge>}
        </label>
      ))}
      <AttachingTextArea
        rows={1}
        className="field-sizing-content max-h-48 resize-none py-[5px]!"
        aria-label="Your own answer"
        placeholder={suggested.length > 0 ? "Or in your own words…" : "Your answer…"}
        value={answer.own}
        onChange={(own) => onChange({ ...answer, own })}
      />
    </fieldset>
  );
}
