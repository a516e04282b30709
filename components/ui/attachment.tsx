// A file that the owner has attached: its name, a thumbnail if it is a picture, and a click that saves it.
import { useQuery } from "@tanstack/react-query";
import { Paperclip, X } from "lucide-react";
import type { Attachment } from "@/server/core/model/attachment";
import { download, getBlob } from "../client/http";

export function dataUrlOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(`${reader.result}`),
      onerror: () => reject(reader.error),
    });
    reader.readAsDataURL(blob);
  });
}

export function AttachmentChip({ id, name, onRemove }: Attachment & { onRemove?: () => void }) {
  const path = `/api/attachments/${id}`;
  const picture = useQuery({
    queryKey: ["attachment", id],
    queryFn: async () => dataUrlOf(await getBlob(path)),
    enabled: /\.(png|jpe?g|gif|webp)$/i.test(name),
    staleTime: "static",
  }).data;
  return (
    <span className="my-0.5 inline-flex h-7 max-w-full items-center overflow-hidden rounded-md border bg-surface align-middle font-normal text-xs">
      <button
        type="button"
        title="Save this file"
        className="flex h-full min-w-0 items-center gap-1.5 pr-2 hover:bg-sunken"
        onClick={() => download(path, name)}
      >
        {picture ? (
          <img alt="" src={picture} className="h-full w-9 object-cover" />
        ) : (
          <Paperclip aria-hidden className="ml-2 size-3 shrink-0 text-muted" />
        )}
        <span className="truncate">{name}</span>
      </button>
      {onRemove && (
        <button
          type="button"
          aria-label={`Remove ${name}`}
          className="h-full border-l px-1.5 text-muted hover:bg-sunken"
          onClick={onRemove}
        >
          <X aria-hidden className="size-3" />
        </button>
      )}
    </span>
  );
}
