// The owner's message to an agent or a room.

import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { AttachingTextArea } from "@/components/shared/attachments/attaching-text-area";
import { Button } from "@/components/ui/button";
import { Form, Input, Select } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import type { Run } from "@/server/core/model/run";
import { OWNER } from "@/server/core/model/team";
import { type SendInput, Urgency } from "@/server/core/model/tools";
import { addressesOf } from "@/server/core/workflow/addresses";
import { shownSeats } from "@/server/core/workflow/seats";

export function Composer({ run }: { run: Run }) {
  const send = useCommand<SendInput>(run.id, "messages");
  const shown = shownSeats(run).map(({ id }) => id);
  const addresses = addressesOf(run, OWNER).filter((name) => name.startsWith("#") || shown.includes(name));
  // A recipient that finishes stays chosen, so that a draft never goes to someone else.
  const [last, setLast] = useState(addresses[0] ?? "");
  const [chosen, setTo, clearTo] = useDraft(`${run.id}/message/to`, "");
  const to = chosen || last;
  const [context, setContext, clearContext] = useDraft(`${run.id}/message/context`, "");
  const [ask, setAsk, clearAsk] = useDraft(`${run.id}/message/ask`, "");
  const [urgency, setUrgency, clearUrgency] = useDraft<Urgency>(`${run.id}/message/urgency`, "normal");
  const message = { to, urgency, context: context.trim() || undefined, ask: ask.trim() || undefined };
  const submit = () =>
    whenSent(send.mutateAsync(message), () => setLast(to), clearTo, clearContext, clearAsk, clearUrgency);

  return (
    <Form aria-label="New message" onSubmit={submit} className="flex shrink-0 flex-wrap gap-2 border-t bg-page p-3">
      <AttachingTextArea
        aria-label="Context"
        placeholder={`Context: what ${to} needs to know`}
        rows={2}
        className="resize-none"
        value={context}
        onChange={(text) => {
          setTo(to);
          setContext(text);
        }}
      />
      <Input
        aria-label="Ask"
        placeholder="Ask: stays open until answered"
        className="flex-1 basis-56"
        value={ask}
        onChange={({ target }) => {
          setTo(to);
          setAsk(target.value);
        }}
      />
      <Select aria-label="Recipient" value={to} onChange={(event) => setTo(event.target.value)}>
        {[...new Set([...addresses, to])].map((id) => (
          <option key={id} value={id}>
            To {id}
          </option>
        ))}
      </Select>
      <Select aria-label="Urgency" value={urgency} onChange={(event) => setUrgency(Urgency.parse(event.target.value))}>
        {Urgency.options.map((level) => (
          <option key={level}>{level}</option>
        ))}
      </Select>
      <Button type="submit" look="primary" disabled={!(context.trim() || ask.trim()) || send.isPending}>
        Send
      </Button>
      <Failure error={send.error} />
    </Form>
  );
}
