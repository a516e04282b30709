// Putting an ended run away.
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/notice";

export function ArchiveButton({ runId }: { runId: string }) {
  const archive = useCommand(runId, "archive");
  return (
    <>
      <Button
        title="Saves whatever no claim holds, removes the run's worktrees, and takes it out of Needs you"
        disabled={archive.isPending}
        onClick={() => archive.mutate({})}
      >
        Archive
      </Button>
      <div className="order-last w-full empty:hidden">
        <Failure error={archive.error} />
      </div>
    </>
  );
}
