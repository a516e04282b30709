// Several attempts side by side: their proof in the order in which it counts, then their diffs.

import clsx from "clsx";
import type { ReactNode } from "react";
import { useRunUrl } from "@/components/client/use-run-url";
import { AppLink } from "@/components/ui/app-link";
import { Bullets, Commit, Prose } from "@/components/ui/text";
import { Badge, ToneIcon } from "@/components/ui/tone";
import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import type { Claim } from "@/server/core/model/evidence";
import type { Run } from "@/server/core/model/run";
import { verdictsOn } from "@/server/core/proof/claim-state";
import { describeFinding } from "@/server/core/proof/finding-text";
import { otherTestsOn } from "@/server/core/proof/other-tests";
import { CRITERIA, findingsAgainst } from "@/server/core/proof/ranking";
import { headline } from "@/server/core/text";
import { type AttemptRow, attemptRows } from "@/server/core/workflow/attempt-text";
import { AttemptDiff } from "./attempt-diff";
import { PickButton } from "./pick";

const CELL = "border-b border-l px-3 py-2 align-top";
const REM = { label: 8.5, attempt: 19 };
/** Of a list in a cell, so many entries are shown. The diff below has all findings. */
const LISTED = 3;

export function AttemptsTab({ run }: { run: Run }) {
  const ranking = attemptRows(run);
  // A column stays in its place while the ranks change.
  const columns = ranking.toSorted((a, b) => a.attempt - b.attempt);
  const claimOf = (row: AttemptRow) => run.claims.find(({ id }) => id === row.claim);
  const line = (title: string, cell: (row: AttemptRow) => ReactNode) => (
    <tr key={title}>
      <th
        scope="row"
        className="sticky left-0 z-2 border-b bg-surface px-3 py-2 text-left align-top font-normal text-muted"
      >
        {title}
      </th>
      {columns.map((row) => (
        <td key={row.attempt} className={CELL}>
          {cell(row)}
        </td>
      ))}
    </tr>
  );
  if (ranking.length === 0) return <p className="p-4 text-muted">This run has no attempts to compare.</p>;
  return (
    <div className="relative min-h-0 flex-1 overflow-auto">
      <table
        aria-label="Attempts"
        className="w-full table-fixed border-separate border-spacing-0"
        style={{ minWidth: `${REM.label + REM.attempt * columns.length}rem` }}
      >
        <thead>
          <tr>
            <td className="sticky top-0 left-0 z-4 border-b bg-page" style={{ width: `${REM.label}rem` }} />
            {columns.map((row) => (
              <Heading key={row.attempt} run={run} row={row} />
            ))}
          </tr>
        </thead>
        <tbody>
          {line("State", (row) => (
            <State run={run} row={row} claim={claimOf(row)} />
          ))}
          {line("Rank", ({ rank, why }) => (
            <>
              <p className="font-medium">
                {rank} of {columns.length}
              </p>
              {why && <p className="wrap-anywhere text-muted text-xs">{why.text}</p>}
            </>
          ))}
          {CRITERIA.map(({ id, title }) =>
            line(title, (row) => <MarkCell run={run} row={row} id={id} claim={claimOf(row)} />),
          )}
          {line("Changes", (row) => (
            <div className="flex flex-col gap-2">
              {row.commit && (
                <p className="wrap-anywhere">
                  <Commit id={row.commit} /> {headline(row.summary ?? "")}
                </p>
              )}
              <AttemptDiff run={run} row={row} claim={claimOf(row)} />
            </div>
          ))}
        </tbody>
      </table>
    </div>
  );
}

type CellProps = { run: Run; row: AttemptRow; claim: Claim | undefined };

function Heading({ run, row }: Omit<CellProps, "claim">) {
  const runUrl = useRunUrl(run.id);
  const model = run.rehearsal ? "scripted model" : row.model;
  const program = [row.runtime && AGENT_PROGRAMS[row.runtime].title, model].filter(Boolean).join(" · ");
  const isSettled = run.attempts?.picked || run.attempts?.review || run.endedAt;
  return (
    <th scope="col" className={clsx(CELL, "sticky top-0 z-3 bg-page text-left font-normal")}>
      <div className="flex h-6 items-center gap-2">
        <span className="font-semibold">Attempt {row.attempt}</span>
        {row.chosen && (isSettled || row.commit) && <Badge tone="busy">{isSettled ? "Chosen" : "Leads"}</Badge>}
        <PickButton run={run} row={row} />
      </div>
      <p title={program} className="truncate text-muted text-xs">
        <AppLink
          className="underline hover:text-ink"
          href={runUrl({ tab: "conversation", seat: row.seat ?? undefined })}
        >
          {row.seat}
        </AppLink>{" "}
        · {program}
      </p>
    </th>
  );
}

function State({ run, row: { state, seat }, claim }: CellProps) {
  const verdict = claim && !claim.returnedBy ? verdictsOn(run, claim).at(-1) : undefined;
  const said = verdict
    ? [verdict.summary, ...verdict.blocking].join("\n")
    : run.seats.find(({ id }) => id === seat)?.trouble?.cause;
  return (
    <>
      <p className="flex gap-2">
        <ToneIcon tone={state.tone} className="mt-[3px]" /> {state.text}
      </p>
      {said && <Prose text={said} className="pl-5.5 text-muted text-xs" />}
    </>
  );
}

function MarkCell({ run, row, claim, id }: CellProps & { id: AttemptRow["marks"][number]["id"] }) {
  const runUrl = useRunUrl(run.id);
  const mark = row.marks.find((each) => each.id === id);
  if (!mark) return null;
  const findings = claim && id === "findings" ? findingsAgainst(run, claim) : [];
  const failed =
    claim && id === "otherTests" ? otherTestsOn(run, claim).filter(({ result }) => result === "failed") : [];
  return (
    <>
      <p
        className={clsx(
          "wrap-anywhere flex gap-2",
          mark.tone === "quiet" && id !== "size" && id !== "cost" && "text-muted",
        )}
      >
        {mark.tone !== "quiet" && <ToneIcon tone={mark.tone} className="mt-[3px]" />}
        {mark.text}
      </p>
      {findings.length > 0 && (
        <Bullets className="ml-4 text-muted text-xs" items={findings.slice(0, LISTED).map(describeFinding)} />
      )}
      {failed.map(({ of, check }) => (
        <p key={of.id} className="wrap-anywhere pl-5.5 text-xs">
          <AppLink className="link" href={runUrl({ tab: "output", check: check?.id })}>
            {check?.failures.slice(0, LISTED).join("; ") || `The output with the tests of attempt ${of.attempt}`}
          </AppLink>
        </p>
      ))}
    </>
  );
}
