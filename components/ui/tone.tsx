// The five states that colour may express, as a badge or an icon.
import clsx from "clsx";
import { CircleAlert, CircleCheck, CircleDashed, CirclePause, CircleX, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";

export type Tone = "quiet" | "busy" | "good" | "warn" | "bad";

export const TONE_TEXT: Record<Tone, string> = {
  quiet: "text-muted",
  busy: "text-accent",
  good: "text-good",
  warn: "text-warn",
  bad: "text-bad",
};

const ICONS = { quiet: CircleDashed, busy: LoaderCircle, good: CircleCheck, warn: CircleAlert, bad: CircleX };

export function ToneIcon({ tone, paused, className }: { tone: Tone; paused?: boolean; className?: string }) {
  const Icon = paused ? CirclePause : ICONS[tone];
  const spin = tone === "busy" && "motion-safe:animate-[spin_1.6s_linear_infinite]";
  return <Icon aria-hidden className={clsx("size-3.5 shrink-0", TONE_TEXT[tone], spin, className)} />;
}

export function Badge({ tone = "quiet", title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span
      title={title}
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded bg-current/10 px-1.5 font-medium text-xs [&>svg]:size-3",
        TONE_TEXT[tone],
      )}
    >
      {children}
    </span>
  );
}

export function StatusLine({ tone, text }: { tone: Tone; text: string }) {
  return (
    <p className="flex gap-2 text-muted">
      <ToneIcon tone={tone} className="mt-[3px]" /> {text}
    </p>
  );
}
