// For a folder with nothing in it: the offer to make it a repository.
import { FolderPlus } from "lucide-react";
import { useStartRepository } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/notice";

export function NewProject({ path }: { path: string }) {
  const start = useStartRepository();
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 rounded-md border bg-page px-3 py-2">
        <p className="min-w-56 flex-1">
          <span className="font-medium">There is no project here yet.</span>{" "}
          <span className="text-muted">Muster can make this path a git repository, with one empty commit.</span>
        </p>
        <Button disabled={start.isPending} onClick={() => start.mutate(path)}>
          <FolderPlus aria-hidden /> Start a new project here
        </Button>
      </div>
      <Failure error={start.error} />
    </>
  );
}
