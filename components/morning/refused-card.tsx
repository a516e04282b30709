// A goal that the queue could not launch, with the cause and the ways on.
import { useAccess } from "@/components/client/access";
import type { EntryView } from "@/server/core/api/queue";
import { headline, plain } from "@/server/core/text";
import { batchUrl } from "../client/urls";
import { Actions, KeyScope } from "../shared/inbox/card";
import { useQueueCommand } from "../shared/queue/queries";
import { Button, ButtonLink } from "../ui/button";
import { Failure } from "../ui/notice";
import { Prose } from "../ui/text";
import { Badge, ToneIcon } from "../ui/tone";

export function RefusedCard({ entry: { id, goal, detail, batch } }: { entry: EntryView }) {
  const retry = useQueueCommand(`queue/${id}/retry`);
  const remove = useQueueCommand(`queue/${id}/remove`);
  const { isLimited } = useAccess();
  const busy = retry.isPending || remove.isPending;
  const title = headline(plain(goal), 200);
  return (
    <li className="card">
      <KeyScope needs={[id]}>
        <article aria-label={title} className="flex gap-2.5 px-4 py-3">
          <ToneIcon tone="bad" className="mt-[3px] max-sm:hidden" />
          <div className="flex min-w-0 flex-1 flex-col gap-2">
            <div className="flex items-start justify-between gap-3">
              <h3 className="wrap-anywhere font-semibold">{title}</h3>
              <Badge tone="bad">Could not start</Badge>
            </div>
            <Prose text={detail} />
            {isLimited ? (
              <p className="text-muted text-xs">
                This device may not change the queue. Queue it again from the computer.
              </p>
            ) : (
              <Actions>
                {batch ? (
                  <ButtonLink hotkey="o" href={batchUrl(batch)}>
                    Open its batch
                  </ButtonLink>
                ) : (
                  <Button hotkey="a" disabled={busy} onClick={() => retry.mutate({})}>
                    Queue again
                  </Button>
                )}
                <Button hotkey="x" disabled={busy} onClick={() => remove.mutate({})}>
                  Remove
                </Button>
              </Actions>
            )}
            <Failure error={retry.error ?? remove.error} />
          </div>
        </article>
      </KeyScope>
    </li>
  );
}
