// An agent that keeps making the same call. A word from the owner settles it.
import { Repeat } from "lucide-react";
import { runUrl } from "@/components/client/urls";
import { AppLink } from "@/components/ui/app-link";
import { Hotkey } from "@/components/ui/keys";
import { CodeBlock, Exact } from "@/components/ui/text";
import { ReplyForm } from "../messages/reply-form";
import { Card, type CardProps } from "./card";

export function LoopingCard({ need: { runId, at, seat, label, count, failing } }: CardProps<"looping">) {
  return (
    <Card icon={Repeat} tone="warn" title={`${seat} keeps repeating a call`} at={at}>
      <CodeBlock>
        <Exact text={label} />
      </CodeBlock>
      <p className="text-muted">
        {failing
          ? `It has failed or been denied ${count} times in a row.`
          : `It has come round ${count} times, with nothing new in between.`}{" "}
        <AppLink href={runUrl(runId, { tab: "terminal", seat })} aria-keyshortcuts="v" className="link underline">
          Open the terminal
        </AppLink>{" "}
        to see why, then tell {seat} what to do instead.
      </p>
      <Hotkey value="r">
        <ReplyForm runId={runId} to={seat} />
      </Hotkey>
    </Card>
  );
}
