// A text area that also takes pasted, dropped and chosen files. Its `value` holds a mark for each, which it shows as a chip.
import { useIsMutating, useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { Paperclip } from "lucide-react";
import { type ComponentProps, type SyntheticEvent, useEffect, useRef } from "react";
import { post } from "@/components/client/http";
import { AttachmentChip, dataUrlOf } from "@/components/ui/attachment";
import { TextArea } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { StatusLine } from "@/components/ui/tone";
import { Problem } from "@/server/core/errors";
import { LIMITS } from "@/server/core/limits";
import { type Attachment, attachmentsIn, withAttachments, withoutAttachments } from "@/server/core/model/attachment";
import { formatBytes } from "@/server/core/text";

type Props = Omit<ComponentProps<"textarea">, "value" | "onChange"> & {
  value: string;
  onChange: (text: string) => void;
};

async function upload(file: File): Promise<Attachment> {
  if (file.size > LIMITS.attachment)
    throw new Problem(
      `${file.name} is larger than ${formatBytes(LIMITS.attachment)}.`,
      "Attach a smaller file, or commit it and name its path.",
    );
  const url = await dataUrlOf(file);
  return post("/api/attachments", { name: file.name, base64: url.slice(url.lastIndexOf(",") + 1) });
}

const mutationKey = ["attach"];

/** For a button that sends the text without submitting a form. */
export function useIsAttaching(): boolean {
  return useIsMutating({ mutationKey }) > 0;
}

export function AttachingTextArea({ value, onChange, className, ...rest }: Props) {
  const [words, files] = [withoutAttachments(value), attachmentsIn(value)];
  const chooser = useRef<HTMLInputElement>(null);
  // The owner goes on typing while a file is on its way.
  const latest = useRef({ words, files, onChange });
  latest.current = { words, files, onChange };
  const attach = useMutation({
    mutationKey,
    mutationFn: (given: File[]) => Promise.all(given.map(upload)),
    onSuccess: (added) =>
      latest.current.onChange(withAttachments(latest.current.words, [...latest.current.files, ...added])),
  });
  const frame = useRef<HTMLDivElement>(null);
  // Its form would be sent without the file.
  useEffect(() => {
    frame.current
      ?.querySelector("textarea")
      ?.setCustomValidity(attach.isPending ? "Wait until the file is attached." : "");
  }, [attach.isPending]);
  const take = (event: SyntheticEvent, given: FileList | null) => {
    if (!given?.length) return;
    event.preventDefault();
    attach.mutate([...given]);
  };
  return (
    <div
      ref={frame}
      className={clsx(
        "relative flex w-full min-w-0 flex-col gap-1",
        className?.includes("flex-1") && "flex-1 basis-40",
      )}
    >
      <TextArea
        {...rest}
        className={clsx(className?.replace("flex-1", ""), "pr-8")}
        value={words}
        onChange={({ target }) => onChange(withAttachments(target.value, files))}
        // A spreadsheet's cells come both as text and as a picture.
        onPaste={(event) =>
          event.clipboardData.types.includes("text/html") && event.clipboardData.getData("text/plain")
            ? undefined
            : take(event, event.clipboardData.files)
        }
        onDrop={(event) => take(event, event.dataTransfer.files)}
      />
      <button
        type="button"
        aria-label="Attach a file"
        title="Attach a file, or paste or drop one"
        className="absolute top-1 right-1 grid size-6 place-items-center rounded text-muted hover:bg-sunken hover:text-ink"
        onClick={() => chooser.current?.click()}
      >
        <Paperclip aria-hidden className="size-3.5" />
      </button>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={(event) => {
          take(event, event.target.files);
          event.target.value = "";
        }}
      />
      <div className="flex flex-wrap gap-x-1.5 empty:hidden">
        {files.map((file) => (
          <AttachmentChip
            key={file.id + file.name}
            {...file}
            onRemove={() =>
              onChange(
                withAttachments(
                  words,
                  files.filter((other) => other !== file),
                ),
              )
            }
          />
        ))}
      </div>
      {attach.isPending && <StatusLine tone="busy" text="Attaching…" />}
      <Failure error={attach.error} />
    </div>
  );
}
