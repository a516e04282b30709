// A remark in place: a warning, or a failure with its cause and its fix.
import clsx from "clsx";
import type { ReactNode } from "react";
import { messageOf, Problem } from "@/server/core/errors";
import { plain } from "@/server/core/text";
import { Button } from "./button";
import { Ticked } from "./text";
import { ToneIcon } from "./tone";

const LOOKS = { warn: "border-warn/25 bg-warn/6", bad: "border-bad/25 bg-bad/6" };

export function Notice({ tone, children }: { tone: keyof typeof LOOKS; children: ReactNode }) {
  return (
    <div
      role={tone === "bad" ? "alert" : "note"}
      className={clsx("flex w-full gap-2 rounded-md border px-3 py-2 text-left text-ink", LOOKS[tone])}
    >
      <ToneIcon tone={tone} className="mt-[3px]" />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
    </div>
  );
}

/** What follows the first line of `cause` is a program's own words, such as a hook's refusal, and is shown whole. */
export function CauseAndFix({ cause, fix }: { cause: string; fix: string }) {
  const [first = "", ...rest] = cause.trimEnd().split("\n");
  return (
    <div className="written min-w-0 flex-1">
      <p className="font-medium">
        <Ticked text={first} />
      </p>
      {rest.length > 0 && (
        <pre className="written my-1.5 rounded-md bg-ink/6 px-3 py-2 text-xs">{plain(rest.join("\n"))}</pre>
      )}
      <p className="text-muted">
        <Ticked text={fix} />
      </p>
    </div>
  );
}

/** Draws nothing when there is no error. */
export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }) {
  if (!error) return null;
  return (
    <Notice tone="bad">
      <div className="flex items-start justify-between gap-3">
        <CauseAndFix cause={messageOf(error)} fix={error instanceof Problem ? error.fix : "Reload the page."} />
        {retry && (
          <Button small onClick={() => retry()}>
            Try again
          </Button>
        )}
      </div>
    </Notice>
  );
}
