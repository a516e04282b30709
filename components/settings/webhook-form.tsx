// The webhook: its address, how long a need waits before it is called, and how its last call went.
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import type { SettingsInput } from "@/server/core/api/inputs";
import type { SettingsView } from "@/server/core/api/views";
import { withoutPasswords } from "@/server/core/passwords";
import { formatDuration } from "@/server/core/text";
import { isConflict, post } from "../client/http";
import { useSettings } from "../shared/settings/use-settings";
import { Button } from "../ui/button";
import { Field, Form, Input, Select } from "../ui/field";
import { CauseAndFix, Failure, Notice } from "../ui/notice";
import { Awaited } from "../ui/page";
import { StatusLine } from "../ui/tone";

const DELAYS = new Map([
  [0, "At once"],
  [60, "After 1 minute"],
  [300, "After 5 minutes"],
  [900, "After 15 minutes"],
  [3600, "After 1 hour"],
]);
/** A failed call is no event. */
const POLL_MS = 5000;

export function WebhookForm() {
  const settings = useSettings(POLL_MS);
  return settings.data ? <Fields saved={settings.data} /> : <Awaited what="the webhook" query={settings} />;
}

function Fields({ saved }: { saved: SettingsView }) {
  const client = useQueryClient();
  const onSettled = () => client.invalidateQueries({ queryKey: ["settings"] });
  const test = useMutation({ mutationFn: () => post("/api/settings/test"), onSettled });
  const save = useMutation({ mutationFn: (input: SettingsInput) => post("/api/settings", input), onSettled });
  const [address, setAddress] = useState(saved.webhook ?? "");
  const [afterSeconds, setAfterSeconds] = useState(saved.afterSeconds);
  const webhook = address.trim() || null;
  const edited = webhook !== saved.webhook || afterSeconds !== saved.afterSeconds;
  const onSuccess = () => {
    test.reset();
    setAddress(withoutPasswords);
  };
  const submit = () => save.mutate({ webhook, afterSeconds }, { onSuccess });
  return (
    <Form aria-label="Webhook" className="card" onSubmit={submit}>
      <div className="flex flex-col gap-3 p-4">
        <div className="grid gap-3 sm:grid-cols-[minmax(0,1fr)_11rem]">
          <Field label="Address" hint="Gets a JSON POST whose text suits a chat service. Leave it empty for none.">
            {(control) => (
              <Input
                {...control}
                code
                inputMode="url"
                placeholder="https://chat.example.com/hooks/…"
                value={address}
                onChange={({ target }) => setAddress(target.value)}
              />
            )}
          </Field>
          <Field label="Call it" hint="If it still waits by then.">
            {(control) => (
              <Select
                {...control}
                value={afterSeconds}
                onChange={({ target }) => setAfterSeconds(Number(target.value))}
              >
                {[...new Set([...DELAYS.keys(), saved.afterSeconds])].map((seconds) => (
                  <option key={seconds} value={seconds}>
                    {DELAYS.get(seconds) ?? `After ${formatDuration(seconds * 1000)}`}
                  </option>
                ))}
              </Select>
            )}
          </Field>
        </div>
        <Failure error={save.error ?? (isConflict(test.error) ? null : test.error)} />
        {saved.failure && (
          <Notice tone="bad">
            <CauseAndFix cause={saved.failure} fix="The last call failed. Check the address, then send a test." />
          </Notice>
        )}
      </div>
      <div className="flex flex-wrap items-center justify-end gap-2 rounded-b-lg border-t bg-page px-4 py-2.5">
        <div role="status" className="mr-auto text-muted">
          {test.isPending ? (
            <StatusLine tone="busy" text="Calling it…" />
          ) : edited ? (
            "Not saved yet."
          ) : test.isSuccess && !saved.failure ? (
            <StatusLine tone="good" text="The test arrived." />
          ) : saved.webhook ? (
            "The webhook is on."
          ) : (
            "No webhook is set."
          )}
        </div>
        <Button disabled={edited || !saved.webhook || test.isPending} onClick={() => test.mutate()}>
          Send a test
        </Button>
        <Button type="submit" look="primary" disabled={!edited || save.isPending}>
          Save
        </Button>
      </div>
    </Form>
  );
}
