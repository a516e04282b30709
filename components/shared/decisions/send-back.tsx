// Returning a claim to its author, with a note.

import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Form, Input } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { useDraft, whenSent } from "@/components/ui/use-draft";

export function SendBack({ runId, commit }: { runId: string; commit: string }) {
  const rework = useCommand<{ commit: string; note?: string }>(runId, "rework");
  const [note, setNote, clear] = useDraft(`${runId}/rework`, "");
  return (
    <>
      <Form
        className="flex min-w-0 grow basis-88 gap-2"
        onSubmit={() => whenSent(rework.mutateAsync({ commit, note: note.trim() || undefined }), clear)}
      >
        <Input
          aria-label="Note to the agent"
          placeholder="What should it do differently?"
          className="flex-1"
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
        <Button type="submit" disabled={rework.isPending}>
          Send back
        </Button>
      </Form>
      {rework.error && (
        <div className="order-last w-full">
          <Failure error={rework.error} />
        </div>
      )}
    </>
  );
}
