// The batches whose rows wait because an earlier one has failed.
import { useQuery } from "@tanstack/react-query";
import type { BatchView } from "@/server/core/model/batch";
import { plain, plural } from "@/server/core/text";
import { follow } from "../client/http";
import { batchUrl } from "../client/urls";
import { useQueue } from "../shared/queue/queries";
import { ButtonLink } from "../ui/button";
import { folderName } from "../ui/format";
import { Notice } from "../ui/notice";

export function HeldBatches() {
  const entries = useQueue(0).data?.entries ?? [];
  const waiting = new Set(entries.flatMap(({ batch, hold }) => (batch && hold === "batch" ? batch : [])));
  for (const { batch, hold } of entries) if (batch && hold !== "batch") waiting.delete(batch);
  return [...waiting].map((id) => <HeldBatch key={id} id={id} />);
}

function HeldBatch({ id }: { id: string }) {
  const batch = useQuery({
    queryKey: ["factories", "batch", id],
    queryFn: () => follow<BatchView>(`/api/batches/${id}`),
  }).data;
  if (batch?.state !== "held") return null;
  const rows = (wanted: string) => plural(batch.rows.filter(({ state }) => state === wanted).length, "row");
  return (
    <div className="my-2">
      <Notice tone="warn">
        <div className="-my-0.5 flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
          <p>
            <span className="font-medium">
              The batch of {plain(batch.file)} for {folderName(batch.factory)} is held back.
            </span>{" "}
            {rows("failed")} failed, so {rows("waiting")} cannot start.
          </p>
          <ButtonLink small href={batchUrl(id)}>
            Open the batch
          </ButtonLink>
        </div>
      </Notice>
    </div>
  );
}
