// The frame of one entry of the evidence, and of its list of checks.
import type { ReactNode } from "react";
import type { Check } from "@/server/core/model/evidence";
import type { Run } from "@/server/core/model/run";
import { latestCheck } from "@/server/core/proof/standing";
import { CheckRow } from "./check-row";

/** `shown` is the check whose output is open. */
export type EvidenceProps = { run: Run; shown: string | undefined };

/** The latest set-up of the clean checkout, and the latest run of each check, Verify command and trial of the base's or new tests. */
export function checksOn(run: Run, claim: string | null): Check[] {
  const own = run.checks.filter((check) => check.claim === claim && check.seat === null);
  const latest = (wanted: Check["kind"]) =>
    new Map(own.filter(({ kind }) => kind === wanted).map((check) => [check.name, check])).values();
  const checks = run.project.checks.flatMap(({ name }) => latestCheck(run, claim, name) ?? []);
  return [
    ...[...latest("setup")].slice(-1),
    ...checks,
    ...latest("verify"),
    ...latest("without-exam"),
    ...latest("base-tests"),
    ...latest("new-tests"),
    ...latest("mutation"),
  ];
}

export function Checks({ run, shown, checks }: EvidenceProps & { checks: Check[] }) {
  if (checks.length === 0) {
    return (
      <p className="text-muted">{run.project.checks.length ? "No check has run." : "The project has no check."}</p>
    );
  }
  return (
    <ul className="divide-y overflow-hidden rounded-md border">
      {checks.map((check) => (
        <CheckRow key={check.id} run={run} check={check} shown={shown} />
      ))}
    </ul>
  );
}

export function Voice({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div>
      <h4 className="mb-1 text-muted text-xs">{name}</h4>
      {children}
    </div>
  );
}

export function Entry({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <article aria-label={title} className="flex flex-col gap-2 border-b px-4 py-3 last:border-b-0">
      <div className="flex flex-wrap items-baseline gap-x-2 text-muted">
        <h3 className="font-semibold text-ink">{title}</h3> {aside}
      </div>
      {children}
    </article>
  );
}
