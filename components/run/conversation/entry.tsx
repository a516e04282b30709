// One entry of a conversation. Words are set as prose; all else is one line, which unfolds.
import clsx from "clsx";
import {
  Bot,
  Brain,
  ChevronRight,
  CircleStop,
  CircleX,
  FilePen,
  FileText,
  FoldVertical,
  GitCommitHorizontal,
  Globe,
  Inbox,
  type LucideIcon,
  SquareTerminal,
  Users,
  Wrench,
} from "lucide-react";
import { memo } from "react";
import { Bullets, Exact, Prose, Ticked } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { ConversationEntry } from "@/server/core/api/conversation";
import { describeDecision, describeFate, headingOf } from "@/server/core/api/conversation-text";
import { plural } from "@/server/core/text";
import { Markdown } from "../artifacts/markdown";
import { DiffLines, Parts } from "./parts";

type Props = { runId: string; seat: string; entry: ConversationEntry; open: boolean; onToggle: (id: string) => void };

const ICONS: Partial<Record<ConversationEntry["kind"] | NonNullable<ConversationEntry["action"]>, LucideIcon>> = {
  told: Inbox,
  thought: Brain,
  delegate: Bot,
  compacted: FoldVertical,
  error: CircleX,
  interrupted: CircleStop,
  shell: SquareTerminal,
  read: FileText,
  write: FilePen,
  team: Users,
  connect: Globe,
};

export const Entry = memo(function Entry(props: Props) {
  const { entry, seat } = props;
  const { kind, text, claim } = entry;
  const heading = headingOf(entry, seat);
  if (kind === "said")
    return (
      <div title={timeOf(entry)} className="px-1.5 py-2">
        <span className="sr-only">{heading}:</span>
        <Markdown text={text} />
      </div>
    );
  if (kind === "message" || kind === "typed")
    return (
      <div className="flex justify-end px-1.5 py-2">
        <div className="min-w-0 max-w-[88%] rounded-lg bg-accent/8 px-3 py-2">
          <p className="text-muted text-xs">
            {heading} · {entry.queued ? "not delivered yet" : timeOf(entry)}
          </p>
          <Prose text={text} />
        </div>
      </div>
    );
  if (!claim) return <Line {...props} />;
  const [tone, fate] = describeFate(claim);
  return (
    <div className="px-1.5 py-2">
      <div className="flex flex-col gap-1.5 rounded-lg border bg-page px-3 py-2">
        <p title={timeOf(entry)} className="flex items-center gap-2 font-medium">
          <GitCommitHorizontal aria-hidden className="size-3.5 shrink-0 text-muted" />
          <span className="flex-1">{heading}</span>
          <Badge tone={tone}>{fate}</Badge>
        </p>
        <Prose text={text} />
        {claim.proof.length > 0 && <Bullets items={claim.proof} className="text-muted text-xs" />}
      </div>
    </div>
  );
});

function Line({ runId, seat, entry, open, onToggle }: Props) {
  const { id, kind, title, text, action, decision, diff, parts, result, queued } = entry;
  const Icon = ICONS[kind] ?? (action && ICONS[action]) ?? Wrench;
  const [tone, decided] = decision ? describeDecision(decision) : [];
  const isUsual = decision?.state === "allowed" && decision.decider === "policy";
  const unfolds = parts.length > 0 || kind === "call";
  const Row = unfolds ? "button" : "div";
  return (
    <div className="py-0.5">
      <Row
        {...(unfolds && { type: "button", "aria-expanded": open, onClick: () => onToggle(id) })}
        title={timeOf(entry)}
        className={clsx(
          "-outline-offset-2 flex w-full items-start gap-2 rounded-md px-1.5 py-1 text-left",
          unfolds && "hover:bg-sunken",
        )}
      >
        <Icon
          aria-hidden
          className={clsx("mt-[3px] size-3.5 shrink-0", kind === "error" ? "text-bad" : "text-muted")}
        />
        <span className="flex min-w-0 flex-1 flex-wrap items-start gap-x-2 gap-y-0.5">
          {kind === "call" ? (
            <code className={clsx("written min-w-0 grow basis-40 py-px text-xs", !open && "line-clamp-2")}>
              <Exact text={title} />
            </code>
          ) : (
            <span className={clsx("wrap-anywhere min-w-0 grow basis-40", kind === "error" ? "text-bad" : "text-muted")}>
              <Ticked text={headingOf(entry, seat)} />
            </span>
          )}
          <span className="flex flex-wrap gap-x-2 gap-y-0.5 empty:hidden">
            {decision?.delegate && <Badge>Sub-agent {decision.delegate}</Badge>}
            {queued && <Badge>Not delivered yet</Badge>}
            {result === "error" && <Badge tone="bad">Failed</Badge>}
            {isUsual && (
              <span title={decided} className="py-px text-muted text-xs">
                Allowed
              </span>
            )}
            {decided && !isUsual && <Badge tone={tone}>{decided}</Badge>}
          </span>
        </span>
        <ChevronRight
          aria-hidden
          className={clsx("mt-1 size-3 shrink-0 text-muted", open && "rotate-90", !unfolds && "invisible")}
        />
      </Row>
      <div className="flex flex-col gap-1.5 pr-1.5 pb-1.5 pl-7 empty:hidden">
        {text && <Prose text={text} />}
        {decision?.reason && (open || decision.state !== "allowed") && (
          <Prose text={decision.reason} className="text-muted text-xs" />
        )}
        {decision?.note && <Prose text={`Your note: ${decision.note}`} className="text-xs" />}
        {diff && !(open && diff.more > 0) && <DiffLines text={diff.text} />}
        {diff && diff.more > 0 && !open && (
          <button type="button" className="link self-start text-xs" onClick={() => onToggle(id)}>
            Show {plural(diff.more, "more line")}
          </button>
        )}
        {open && <Parts runId={runId} seat={seat} entry={entry} />}
      </div>
    </div>
  );
}

export function timeOf({ at }: ConversationEntry): string {
  return new Date(at).toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
}
