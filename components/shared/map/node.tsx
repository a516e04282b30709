// What every box of a map is made of, and the tiers in which boxes stand.

import clsx from "clsx";
import { Bot, Eye, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TONE_TEXT, type Tone, ToneIcon } from "@/components/ui/tone";
import type { Seat } from "@/server/core/model/run";
import { changesWork, type Mode, OWNER } from "@/server/core/model/team";
import type { Tier } from "./board";

export const BOX = "flex h-full flex-col justify-center gap-0.5 rounded-md border px-3 text-xs";

/** No agent can have this name. */
export const CHECKS = "muster";

export const iconOf = (mode: Mode): LucideIcon => (mode === "oracle" ? Eye : Bot);

export function Name({ icon: Icon, name, part }: { icon: LucideIcon; name: string; part: string }) {
  return (
    <span className="flex items-center gap-1.5">
      <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
      <span title={name} className="truncate font-semibold text-sm">
        {name}
      </span>{" "}
      <span className="ml-auto text-muted">{part}</span>
    </span>
  );
}

export function State({ tone, label }: { tone: Tone; label: string }) {
  return (
    <span className={clsx("flex items-center gap-1.5 font-medium", TONE_TEXT[tone])}>
      <ToneIcon tone={tone} /> <span className="truncate">{label}</span>
    </span>
  );
}

export function Detail({ text }: { text: string }) {
  return (
    <span title={text} className="truncate text-muted">
      {text}
    </span>
  );
}

/** How full a seat's conversation is, if that is known. */
export function FullnessBar({ seat: { fullness } }: { seat: Seat }) {
  if (!fullness) return null;
  const percent = Math.min(100, Math.round((100 * fullness.tokens) / fullness.window));
  return (
    <span className="flex items-center gap-1.5 whitespace-nowrap text-muted">
      context {percent}%
      <span aria-hidden className="h-1 flex-1 overflow-hidden rounded-full bg-line">
        <span
          className={clsx("block h-full", percent >= 80 ? "bg-warn" : "bg-accent")}
          style={{ width: `${percent}%` }}
        />
      </span>
    </span>
  );
}

/** A specialist has no mode of the team's. */
export type Member = { id: string; mode: Mode | null; content: ReactNode };

export function tiersOf(owner: ReactNode, members: Member[], checks: ReactNode): Tier[] {
  const those = (test: (mode: Mode) => boolean) => members.filter(({ mode }) => mode && test(mode));
  return [
    { label: "Decides", nodes: [{ id: OWNER, content: owner }] },
    { label: "Leads", nodes: those((mode) => mode === "orchestrator" || mode === "plan") },
    { label: "Works", nodes: those((mode) => changesWork(mode) || mode === "explore") },
    { label: "Helps", nodes: members.filter(({ mode }) => !mode) },
    { label: "Proves", nodes: checks ? [{ id: CHECKS, content: checks }] : [] },
    { label: "Reviews", nodes: those((mode) => mode === "oracle") },
  ];
}
