// Landing several runs at once, after Muster has proved them together.
import { useMutation } from "@tanstack/react-query";
import { GitMerge } from "lucide-react";
import { useState } from "react";
import type { LandAllInput, LandedAll } from "@/server/core/api/landing";
import type { HomeView } from "@/server/core/api/views";
import { isReadyToLand } from "@/server/core/model/need";
import { headline, plain, plural } from "@/server/core/text";
import { post } from "../client/http";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { folderName } from "../ui/format";
import { TickBox } from "../ui/tick-box";

type Ready = { run: string; commit: string; goal: string; repo: string };

export function LandAll({ home }: { home: HomeView }) {
  // The dialog keeps the runs that it opened with, so none lands that the owner has not seen.
  const [shown, setShown] = useState<Ready[] | null>(null);
  const ready = home.needs.filter(isReadyToLand).map(({ runId, commit }): Ready => {
    const { goal = runId, repo = "" } = home.needing?.find(({ id }) => id === runId) ?? {};
    return { run: runId, commit, goal: headline(plain(goal)), repo: folderName(repo) };
  });
  return (
    <>
      {ready.length > 1 && (
        <Button small onClick={() => setShown(ready)}>
          <GitMerge aria-hidden /> Land all {ready.length}
        </Button>
      )}
      {shown && <LandAllDialog runs={shown} onClose={() => setShown(null)} />}
    </>
  );
}

function LandAllDialog({ runs, onClose }: { runs: Ready[]; onClose: () => void }) {
  const [picked, setPicked] = useState(runs.map(({ run }) => run));
  const landing = useMutation({ mutationFn: (input: LandAllInput) => post<LandedAll>("/api/landings", input) });
  const chosen = runs.filter(({ run }) => picked.includes(run));
  const land = () =>
    landing.mutate({ runs: chosen.map(({ run, commit }) => ({ run, commit })) }, { onSuccess: onClose });
  return (
    <Dialog
      title="Land these runs"
      confirm={{
        label: `Prove and land ${plural(chosen.length, "run")}`,
        disabled: chosen.length === 0 || landing.isPending,
      }}
      error={landing.error}
      onConfirm={land}
      onClose={onClose}
    >
      <p className="text-muted">
        Muster merges them and runs the checks on the result. Each then lands as its own commit. One that conflicts or
        breaks a check stays here, with the reason. Nothing is pushed.
      </p>
      <fieldset
        aria-label="Runs"
        disabled={landing.isPending}
        className="flex max-h-80 min-w-0 flex-col gap-1.5 overflow-y-auto"
      >
        {runs.map(({ run, goal, repo }) => (
          <TickBox key={run} value={run} picked={picked} onChange={setPicked}>
            {goal} <span className="text-muted">· {repo}</span>
          </TickBox>
        ))}
      </fieldset>
      {landing.isPending && (
        <p role="status" className="font-medium">
          Proving and landing… Closing this dialog does not stop that.
        </p>
      )}
    </Dialog>
  );
}
