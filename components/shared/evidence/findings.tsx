// Findings: each with where it stands, what its test expected and expects, and the oracle's ruling.

import clsx from "clsx";
import { runUrl } from "@/components/client/urls";
import { AppLink } from "@/components/ui/app-link";
import { Exact, Prose } from "@/components/ui/text";
import { Badge, type Tone } from "@/components/ui/tone";
import type { WordedFinding } from "@/server/core/model/finding";
import { rulingText, standingOf } from "@/server/core/proof/finding-text";

function toneOf({ needs, accepted, ruling }: WordedFinding): Tone {
  if (accepted || ruling) return ruling?.ruling === "cheat" && !accepted ? "bad" : "good";
  return needs === "nobody" ? "quiet" : "warn";
}

/** `task` is the one whose diff shows them, if not that of the whole run. */
export function Findings({
  runId,
  task,
  findings,
}: {
  runId: string;
  task?: string | undefined;
  findings: WordedFinding[];
}) {
  return (
    <ul aria-label="Findings" className="divide-y rounded-md border bg-surface">
      {findings.map((finding) => (
        <li key={finding.id ?? finding.detail} className="flex flex-col gap-1.5 px-2.5 py-2">
          <div className="flex flex-wrap items-center gap-x-2">
            <FindingBadge finding={finding} />
            {finding.path && (
              <AppLink
                href={runUrl(runId, { tab: "changes", task, path: finding.path })}
                className="wrap-anywhere font-mono text-muted text-xs hover:underline"
              >
                <Exact text={finding.line ? `${finding.path}:${finding.line}` : finding.path} />
              </AppLink>
            )}
          </div>
          <Prose text={finding.detail} />
          {(finding.before || finding.after) && (
            <dl className="grid grid-cols-[auto_1fr] overflow-hidden rounded border text-xs">
              <Expected label="Before" text={finding.before} className="bg-bad/8" />
              <Expected label="Now" text={finding.after} className="bg-good/8" />
            </dl>
          )}
          <RulingReason finding={finding} />
        </li>
      ))}
    </ul>
  );
}

/** One finding on its line of a diff, which shows the before and after by itself. */
export function LineFinding({ finding }: { finding: WordedFinding }) {
  return (
    <aside aria-label="Finding" className="flex flex-col gap-1 border-y bg-page px-3 py-2 font-sans text-sm">
      <div>
        <span className="float-left mr-2 flex">
          <FindingBadge finding={finding} />
        </span>
        <Prose text={finding.detail} />
      </div>
      <RulingReason finding={finding} />
    </aside>
  );
}

function FindingBadge({ finding }: { finding: WordedFinding }) {
  return <Badge tone={toneOf(finding)}>{standingOf(finding).replace("the owner", "you")}</Badge>;
}

function RulingReason({ finding }: { finding: WordedFinding }) {
  return finding.ruling && <Prose text={rulingText(finding)} className="border-edge border-l-2 pl-2.5 text-muted" />;
}

function Expected({ label, text, className }: { label: string; text: string | undefined; className: string }) {
  if (!text) return null;
  return (
    <>
      <dt className={clsx("px-2 py-1 text-muted", className)}>{label}</dt>
      <dd className={clsx("written min-w-0 py-1 pr-2 font-mono", className)}>
        <Exact text={text} />
      </dd>
    </>
  );
}
