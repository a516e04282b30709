// A few words from the owner, sent as one field of a command.

import { useCommand } from "@/components/client/queries";
import { AttachingTextArea } from "@/components/shared/attachments/attaching-text-area";
import { Button, type Look } from "@/components/ui/button";
import { Form } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { useDraft, whenSent } from "@/components/ui/use-draft";

type Props = Pick<Look, "look"> & {
  runId: string;
  path: string[];
  field: string;
  label: string;
  placeholder: string;
  action: string;
  /** Further fields of the command. */
  more?: Record<string, string>;
  /** Sent when nothing is typed. Without it, something must be. */
  standIn?: string;
  onSent?: () => void;
};

export function NoteForm({ runId, path, field, label, placeholder, action, look, more, standIn, onSent }: Props) {
  const send = useCommand<Record<string, string>>(runId, ...path);
  const [text, setText, clear] = useDraft(`${runId}/${path.join("/")}`, "");
  const words = text.trim() ? text : (standIn ?? "");
  return (
    <Form
      className="flex min-w-0 grow basis-88 flex-wrap items-start gap-2"
      onSubmit={() => whenSent(send.mutateAsync({ ...more, [field]: words }), clear, onSent)}
    >
      <AttachingTextArea
        aria-label={label}
        placeholder={placeholder}
        rows={1}
        className="field-sizing-content max-h-48 flex-1 resize-none py-[5px]!"
        value={text}
        onChange={setText}
      />
      <Button type="submit" look={look} disabled={!words || send.isPending}>
        {action}
      </Button>
      <Failure error={send.error} />
    </Form>
  );
}
