// A few words from the owner, sent as one field of a command.
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button, type Look } from "@/components/ui/button";
import { Form, TextArea } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";

type Props = Pick<Look, "look"> & {
  runId: string;
  path: string[];
  field: string;
  label: string;
  placeholder: string;
  action: string;
};

export function NoteForm({ runId, path, field, label, placeholder, action, look }: Props) {
  const send = useCommand<Record<string, string>>(runId, ...path);
  const [text, setText] = useState("");
  return (
    <Form className="flex min-w-64 flex-1 flex-wrap items-end gap-2" onSubmit={() => send.mutate({ [field]: text })}>
      <TextArea
        aria-label={label}
        placeholder={placeholder}
        rows={1}
        className="field-sizing-content max-h-48 flex-1 resize-none py-[5px]!"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" look={look} disabled={!text.trim() || send.isPending}>
        {action}
      </Button>
      <Failure error={send.error} />
    </Form>
  );
}
