// A claim's tests: how many passed and failed, and which it adds and removes.
import clsx from "clsx";
import { Fold } from "@/components/ui/fold";
import { Exact } from "@/components/ui/text";
import type { Claim } from "@/server/core/model/evidence";
import type { Run } from "@/server/core/model/run";
import { testSummaryOf } from "@/server/core/proof/test-summary";

export function TestCounts({ run, claim }: { run: Run; claim: Claim }) {
  const { passed, failed, added, removed } = testSummaryOf(run, claim);
  const changed = [...new Set([...removed.map((name) => `− ${name}`), ...added.map((name) => `+ ${name}`)])];
  if (passed === null && changed.length === 0) return null;
  const counts = [
    ["passed", passed, "text-good"],
    ["failed", failed, "text-bad"],
    ["new", added.length, "text-ink"],
    ["removed", removed.length, "text-warn"],
  ] as const;
  return (
    <div className="mt-1.5 flex flex-col gap-1.5 text-xs">
      <ul aria-label="Tests" className="grid grid-cols-4 divide-x rounded-md border text-center text-muted">
        {counts.map(([name, count, colour]) => (
          <li key={name} className="py-1" title={count === null ? "No check has counted its tests." : undefined}>
            <span className={clsx("block font-semibold text-sm tabular-nums", count && colour)}>{count ?? "?"}</span>{" "}
            {name}
          </li>
        ))}
      </ul>
      {changed.length > 0 && (
        <Fold title="New and removed tests">
          <ul className="wrap-anywhere pl-5">
            {changed.map((name) => (
              <li key={name} className={clsx(name.startsWith("−") && "text-warn")}>
                <Exact text={name} />
              </li>
            ))}
          </ul>
        </Fold>
      )}
    </div>
  );
}
