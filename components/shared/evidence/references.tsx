// The evidence of a message or a claim: a link to each file, check and task, and a mark on what points to nothing.
import { FileCode, FlaskConical, ListChecks, Minus, Unlink } from "lucide-react";
import { useReferences } from "@/components/client/review-queries";
import { useRunUrl } from "@/components/client/use-run-url";
import { AppLink } from "@/components/ui/app-link";
import { Exact, Prose } from "@/components/ui/text";
import type { Reference } from "@/server/core/api/views";
import type { Run } from "@/server/core/model/run";

const ICONS = { file: FileCode, check: FlaskConical, task: ListChecks, missing: Unlink, words: Minus };

export function stampOf({ messages, claims, checks }: Run): string {
  return `${messages.length}/${claims.length}/${checks.length}`;
}

type Props = { runId: string; stamp: string; item: { id: string; evidence: string[] } };

export function References({ runId, stamp, item: { id, evidence } }: Props) {
  const { data, error } = useReferences(runId, stamp, runId !== "" && evidence.length > 0);
  if (evidence.length === 0) return null;
  return (
    <ul aria-label="References" className="flex flex-col gap-0.5 text-xs">
      {[...new Set(evidence)].map((entry) => (
        <Item key={entry} runId={runId} entry={entry} reference={data?.[id]?.[evidence.indexOf(entry)]} />
      ))}
      {error && !data && <li className="text-muted">These could not be looked up, so none is a link.</li>}
    </ul>
  );
}

function Item({
  runId,
  entry,
  reference = { kind: "words" },
}: {
  runId: string;
  entry: string;
  reference?: Reference;
}) {
  const Icon = ICONS[reference.kind];
  const href = urlOf(reference, useRunUrl(runId));
  return (
    <li className="wrap-anywhere flex items-baseline gap-1.5 text-muted">
      <Icon aria-hidden className="mt-[3px] size-3 shrink-0 self-start" />
      {href && (
        <AppLink href={href} className="link font-mono">
          <Exact text={entry} />
        </AppLink>
      )}
      {reference.kind === "missing" && (
        <span>
          <s className="mr-1 font-mono">
            <Exact text={entry} />
          </s>{" "}
          <span className="text-warn">{reference.why}</span>
        </span>
      )}
      {reference.kind === "words" && <Prose text={entry} />}
    </li>
  );
}

function urlOf(reference: Reference, runUrl: ReturnType<typeof useRunUrl>): string | undefined {
  if (reference.kind === "check") return runUrl({ tab: "output", check: reference.id });
  if (reference.kind === "task") return runUrl({ tab: "tasks", task: reference.id });
  if (reference.kind !== "file") return undefined;
  const { at, path, line } = reference;
  return runUrl({ tab: "artifacts", at, path, line: line?.toString() });
}
