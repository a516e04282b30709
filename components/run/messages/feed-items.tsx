// The entries of the feed. A thread is a card; everything else is one line that opens.

import clsx from "clsx";
import { ArrowRight, ChevronRight, CornerDownRight, Reply } from "lucide-react";
import { type ReactNode, useState } from "react";
import { stampOf } from "@/components/shared/evidence/references";
import { VerdictBadge, VerdictReport } from "@/components/shared/evidence/verdict-report";
import { MessageBody, UrgencyBadge } from "@/components/shared/messages/message-body";
import { ReplyForm, replyDraft } from "@/components/shared/messages/reply-form";
import { Button } from "@/components/ui/button";
import { CodeBlock, Commit, Prose } from "@/components/ui/text";
import { Ago } from "@/components/ui/time";
import { Badge } from "@/components/ui/tone";
import { hasDraft } from "@/components/ui/use-draft";
import type { Claim, Verdict } from "@/server/core/model/evidence";
import type { Delivery, Message, Run } from "@/server/core/model/run";
import { MUSTER, OWNER } from "@/server/core/model/team";
import { tasksIn } from "@/server/core/proof/claim-state";
import { headline, plain } from "@/server/core/text";
import { isOpen, isWithdrawn } from "@/server/core/workflow/asks";
import { UNSTORED } from "@/server/core/workflow/privacy";

const DELIVERY_STATES: Record<Delivery["state"], string> = {
  queued: "Queued",
  delivered: "Delivered",
  dropped: "Never delivered",
};

const who = (name: string) => (name === OWNER ? "you" : name);

export function ThreadItem({ run, thread }: { run: Run; thread: Message[] }) {
  return (
    <li className="shrink-0 divide-y overflow-hidden rounded-md border">
      {thread.map((message, index) => (
        <MessageItem key={message.id} run={run} message={message} previous={thread[index - 1]} />
      ))}
    </li>
  );
}

function MessageItem({ run, message, previous }: { run: Run; message: Message; previous: Message | undefined }) {
  const [hadDraft] = useState(() => hasDraft(replyDraft(run.id, message.id)));
  const [chosen, setReplying] = useState<boolean>();
  const replying = chosen ?? hadDraft;
  const deliveries = run.deliveries.filter(({ about }) => about === message.id);
  const original = run.messages.find(({ id }) => id === message.replyTo);
  const isListening = !run.endedAt && run.seats.some(({ id, retired }) => id === message.from && !retired);
  const canReply = message.from !== OWNER && (isListening || (isOpen(message) && !run.archived && !run.landed));
  return (
    <article
      aria-label={`Message from ${who(message.from)} to ${who(message.to)}`}
      className={clsx("flex flex-col gap-2 py-2.5 pr-3", previous ? "bg-page pl-8" : "pl-3")}
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="flex items-center gap-1.5 font-semibold">
          {previous && <CornerDownRight aria-hidden className="-ml-5 size-3.5 text-muted" />}
          {who(message.from)} <ArrowRight aria-hidden className="size-3 text-muted" /> {who(message.to)}
        </span>
        <UrgencyBadge urgency={message.urgency} />
        {isOpen(message) && <Badge tone="warn">Open</Badge>}
        {message.answer && <Badge tone="good">{isWithdrawn(run, message) ? "Withdrawn" : "Answered"}</Badge>}
        <span className="ml-auto flex items-center gap-2 text-muted text-xs">
          {canReply && (
            <Button small look="quiet" aria-expanded={replying} onClick={() => setReplying(!replying)}>
              <Reply aria-hidden /> Reply
            </Button>
          )}
          <span title={deliveries.map(({ seat }) => seat).join(", ")}>{receipt(message, deliveries)}</span>
          <Ago at={message.at} />
        </span>
      </div>
      {original && original !== previous && (
        <p className="truncate border-l-2 pl-2 text-muted text-xs">
          In reply to {who(original.from)}: {plain(headline(original.ask ?? original.blocker ?? original.context))}
        </p>
      )}
      <MessageBody message={message} runId={run.id} stamp={stampOf(run)} />
      {canReply && replying && (
        <ReplyForm
          runId={run.id}
          to={message.from}
          replyTo={message.id}
          autoFocus={chosen}
          onSent={() => setReplying(false)}
        />
      )}
    </article>
  );
}

function receipt({ to }: Message, deliveries: Delivery[]): string | undefined {
  const last = deliveries.at(-1);
  if (!to.startsWith("#")) return last && DELIVERY_STATES[last.state];
  const read = deliveries.filter(({ state }) => state === "delivered");
  return last ? `Delivered to ${read.length} of ${deliveries.length}` : "Nobody else was in the room";
}

export function DeliveryItem({ delivery: { seat, kind, title, text, state, at } }: { delivery: Delivery }) {
  const aside = (
    <>
      {kind === "signal" && <Badge tone="warn">Signal</Badge>}
      <span className="max-sm:hidden">{DELIVERY_STATES[state]}</span>
    </>
  );
  return (
    <Line actor={`Muster to ${seat}`} text={title} aside={aside} at={at}>
      {text === UNSTORED ? (
        <p className="text-muted text-xs">Not stored, since this run is private.</p>
      ) : (
        <CodeBlock>{plain(text)}</CodeBlock>
      )}
    </Line>
  );
}

export function ClaimItem({ claim }: { claim: Claim }) {
  const { seat, task, scope, commit, summary, at } = claim;
  const own = seat === MUSTER ? `Muster checks ${task || "the whole"}` : `${seat} claimed`;
  return (
    <Line
      actor={scope === "merge" ? `Muster tries to merge ${tasksIn(claim)}` : own}
      text={headline(summary)}
      aside={<Commit id={commit} />}
      at={at}
    >
      <Prose text={summary} />
    </Line>
  );
}

export function VerdictItem({ verdict }: { verdict: Verdict }) {
  return (
    <Line
      actor={`${verdict.seat} judged`}
      text={headline(verdict.summary)}
      aside={<VerdictBadge verdict={verdict} />}
      at={verdict.at}
    >
      <VerdictReport verdict={verdict} />
    </Line>
  );
}

type LineProps = { actor: string; text: string; aside: ReactNode; at: string; children: ReactNode };

function Line({ actor, text, aside, at, children }: LineProps) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <details className="group" onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="flex items-center gap-2 rounded-md px-3 py-0.5 text-muted text-xs hover:bg-sunken/60">
          <ChevronRight aria-hidden className="size-3 shrink-0 transition-transform group-open:rotate-90" />
          <span className="min-w-0 flex-1 truncate">
            <span className="mr-1 font-medium text-ink">{actor}</span> {plain(text)}
          </span>
          {aside}
          <Ago at={at} />
        </summary>
        {open && <div className="mt-1 pr-3 pl-8">{children}</div>}
      </details>
    </li>
  );
}
