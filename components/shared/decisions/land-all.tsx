// Landing several runs at once, after Muster has proved them together.
import { useMutation } from "@tanstack/react-query";
import { GitMerge } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { post } from "@/components/client/http";
import { Button, type Look } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { folderName } from "@/components/ui/format";
import { isCommand } from "@/components/ui/keys";
import { TickBox } from "@/components/ui/tick-box";
import type { LandAllInput, LandedAll } from "@/server/core/api/landing";
import { headline, plain, plural } from "@/server/core/text";

type Ready = { run: string; commit: string; goal: string; repo: string };

/** Those in `skipped` start unticked. Shift+L opens it. */
export function LandAll({ ready, skipped = [], look }: { ready: Ready[]; skipped?: string[] } & Pick<Look, "look">) {
  // The dialog keeps the runs that it opened with, so none lands that the owner has not seen.
  const [shown, setShown] = useState<Ready[] | null>(null);
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const listen = (event: KeyboardEvent) => isCommand(event) && event.key === "L" && button.current?.click();
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  }, []);
  const count = ready.filter(({ run }) => !skipped.includes(run)).length;
  return (
    <>
      {ready.length > 0 && (
        <Button
          ref={button}
          small={!look}
          look={look}
          title="Shift+L"
          disabled={count === 0}
          onClick={() => setShown(ready)}
        >
          <GitMerge aria-hidden /> Land {count === ready.length ? `all ${count}` : `${count} of ${ready.length}`}
        </Button>
      )}
      {shown && <LandAllDialog runs={shown} skipped={skipped} onClose={() => setShown(null)} />}
    </>
  );
}

function LandAllDialog({ runs, skipped, onClose }: { runs: Ready[]; skipped: string[]; onClose: () => void }) {
  const [picked, setPicked] = useState(runs.map(({ run }) => run).filter((run) => !skipped.includes(run)));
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
            {headline(plain(goal))} <span className="text-muted">· {folderName(repo)}</span>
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
