// The daily digest: the morning page, sent to the webhook at a set time.
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import type { DigestTime } from "@/server/core/api/inputs";
import { post } from "../client/http";
import { useSettings } from "../shared/settings/use-settings";
import { Button } from "../ui/button";
import { Input } from "../ui/field";
import { Failure } from "../ui/notice";
import { Setting } from "./setting";

export function DigestSetting() {
  const client = useQueryClient();
  const onSettled = () => client.invalidateQueries({ queryKey: ["settings"] });
  const save = useMutation({
    mutationFn: (digest: DigestTime | null) => post("/api/settings/digest", { digest }),
    onSettled,
  });
  const send = useMutation({ mutationFn: () => post("/api/morning/send"), onSettled });
  const [typed, setTyped] = useState<string | null>(null);
  const settings = useSettings().data;
  if (!settings?.webhook) return null;
  const { digest } = settings;
  const [time, timeZone] = [typed ?? digest?.time ?? "08:00", Intl.DateTimeFormat().resolvedOptions().timeZone];
  const retime = (value: string) => {
    setTyped(value);
    if (digest && value) save.mutate({ time: value, timeZone });
  };
  const trial = (
    <>
      <Input
        type="time"
        aria-label="Time of the digest"
        className="h-6! text-xs"
        value={time}
        onChange={({ target }) => retime(target.value)}
      />
      <Button small disabled={send.isPending} onClick={() => send.mutate()}>
        {send.isSuccess ? "Sent" : "Send now"}
      </Button>
    </>
  );
  return (
    <div className="card mt-2">
      <Setting
        title="Daily digest"
        about={`The morning page, at this time in ${digest?.timeZone ?? timeZone}, if there is anything to tell.`}
        on={digest !== null}
        disabled={save.isPending || !time}
        trial={trial}
        onChange={(on) => save.mutate(on ? { time, timeZone } : null)}
      />
      <div className="px-4 pb-3 empty:hidden">
        <Failure error={save.error} />
      </div>
    </div>
  );
}
