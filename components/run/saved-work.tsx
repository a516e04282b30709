// What the worktrees held beyond the claims when Muster removed them, and where that is now.
import { placesOf, unclaimedLines } from "@/server/core/model/left-out";
import type { Run } from "@/server/core/model/run";
import { headline, plain } from "@/server/core/text";
import { CopyableCommand } from "../ui/copy";
import { Fold } from "../ui/fold";
import { Bullets } from "../ui/text";

export function SavedWork({ run }: { run: Run }) {
  const saved = run.saved.filter(({ state }) => state !== "restored");
  if (saved.length === 0) return null;
  const paths = saved.flatMap(({ files, leftOut }) => [...files, ...leftOut.map(({ path }) => path)]);
  const comesBack = ({ seat, state }: Run["saved"][number]) =>
    state === "due" && run.seats.some(({ id, retired }) => id === seat && !retired);
  return (
    <section aria-label="Saved work" className="card px-4 py-2">
      <Fold
        title={
          <>
            Muster saved work that no claim holds{" "}
            <span className="ml-1.5 font-normal text-muted">{headline(plain(paths.join(", ")), 200)}</span>
          </>
        }
      >
        {saved.map((each) => (
          <div key={each.seat + each.at} className="flex flex-col gap-1.5 pb-1.5 pl-5">
            <p className="text-muted">
              From the worktree of <span className="font-medium text-ink">{each.seat}</span>.
              {comesBack(each) && " A follow-up puts it back."}
            </p>
            <Bullets items={unclaimedLines(each)} className="text-xs" />
            {placesOf(each).map(({ what, command }) => (
              <div key={command} className="grid items-center gap-x-3 sm:grid-cols-[9.5rem_minmax(0,1fr)]">
                <span className="text-muted text-xs">{what}</span>
                <CopyableCommand command={command} />
              </div>
            ))}
          </div>
        ))}
      </Fold>
    </section>
  );
}
