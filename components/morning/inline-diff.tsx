// A run's changes, to read in place. Comments and very long files are on the run's page.
import clsx from "clsx";
import { useMemo } from "react";
import { filesInPatch, type Row } from "@/server/core/diff";
import { useDiff } from "../client/queries";
import { runUrl } from "../client/urls";
import { AppLink } from "../ui/app-link";
import { Loading } from "../ui/empty";
import { Failure } from "../ui/notice";
import { Exact } from "../ui/text";

const LOOKS: Record<Row["kind"], [string, string]> = {
  add: ["+", "bg-good/8"],
  del: ["−", "bg-bad/8"],
  normal: ["", ""],
  hunk: ["", "bg-sunken text-muted"],
  remark: ["", "text-muted"],
};

export function InlineDiff({ runId, commit }: { runId: string; commit: string }) {
  const { data, error, refetch } = useDiff(runId, { version: commit });
  const files = useMemo(() => filesInPatch(data?.patch ?? ""), [data]);
  if (!data) return error ? <Failure error={error} retry={refetch} /> : <Loading what="the changes" />;
  return (
    <div className="divide-y overflow-hidden rounded-md border text-xs max-sm:-mx-4 max-sm:rounded-none max-sm:border-x-0">
      {files.map(({ path, change, rows, unfolded, binary }) => (
        <section key={path} aria-label={path}>
          <p className="flex gap-2 bg-page px-2.5 py-1.5">
            <AppLink
              href={runUrl(runId, { tab: "changes", path })}
              className="wrap-anywhere font-medium font-mono hover:underline"
            >
              <Exact text={path} />
            </AppLink>
            <span className="text-muted">
              <Exact
                text={[change, binary && "binary", !unfolded && "too long to show here"].filter(Boolean).join(", ")}
              />
            </span>
          </p>
          {unfolded &&
            rows.map(({ kind, text, before, after }, index) => (
              <div key={index} className={clsx("flex font-mono", LOOKS[kind][1])}>
                <span className="min-w-7 sm:min-w-10 shrink-0 select-none text-right text-muted">
                  {after ?? before}
                </span>
                <span className="w-4 sm:w-6 shrink-0 select-none text-center text-muted">{LOOKS[kind][0]}</span>
                <span className="written min-w-0 pr-2">
                  <Exact text={text} />
                </span>
              </div>
            ))}
        </section>
      ))}
      {data.truncated && <p className="px-2.5 py-1.5 text-muted">The changes are too large to show whole.</p>}
    </div>
  );
}
