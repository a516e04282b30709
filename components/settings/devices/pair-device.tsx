// Making a pairing code, and showing it until it is used or has expired.
import { useState } from "react";
import { renderSVG } from "uqr";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { Form, Input } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { useNow } from "@/components/ui/time";
import { StatusLine } from "@/components/ui/tone";
import { MAX_DEVICE_NAME, type Pairing, type PairingInput } from "@/server/core/api/devices";
import type { Device } from "@/server/core/model/device";
import { formatDuration } from "@/server/core/text";
import { useDeviceCommand } from "./queries";

export function PairDevice({ devices }: { devices: Device[] }) {
  const pair = useDeviceCommand<PairingInput, Pairing>("pairing");
  const [name, setName] = useState("");
  // The code stays used when its device is revoked.
  const [usedId, setUsedId] = useState<string>();
  const paired = devices.find(({ id }) => id === pair.data?.id);
  if (paired && paired.id !== usedId) setUsedId(paired.id);
  return (
    <>
      <Form
        aria-label="Pairing"
        className="flex flex-wrap items-center justify-end gap-2 bg-page last:rounded-b-lg px-4 py-2.5"
        onSubmit={() => pair.mutate({ name: name.trim() || undefined })}
      >
        <div role="status" className="mr-auto text-muted">
          {paired ? (
            <StatusLine tone="good" text={`${paired.name} is paired.`} />
          ) : (
            devices.length === 0 && "No device is paired."
          )}
        </div>
        <Input
          aria-label="Name of the device"
          placeholder="Its name, such as Phone"
          maxLength={MAX_DEVICE_NAME}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <Button type="submit" look="primary" disabled={pair.isPending}>
          Pair a device
        </Button>
        <Failure error={pair.error} />
      </Form>
      {pair.data && pair.data.id !== usedId && <Code key={pair.data.id} {...pair.data} />}
    </>
  );
}

function Code({ code, link, expiresAt }: Pairing) {
  const seconds = Math.floor((Date.parse(expiresAt) - useNow(1000)) / 1000);
  if (seconds <= 0) return <p className="p-4 text-muted">The code has expired. Press "Pair a device" for a new one.</p>;
  return (
    <section aria-label="Pairing code" className="flex flex-wrap items-center justify-center gap-5 p-4">
      <img
        alt="QR code of the pairing link"
        src={`data:image/svg+xml,${encodeURIComponent(renderSVG(link, { border: 4 }))}`}
        className="size-48 rounded-md border"
      />
      <div className="flex flex-1 basis-56 flex-col items-start gap-2">
        <p className="font-medium">Scan this with the device's camera.</p>
        <p className="text-muted">Or open the outside address there, or the app on its home screen, and type:</p>
        <code className="font-semibold text-lg tracking-wider">{code}</code>
        <p className="text-muted text-xs tabular-nums">
          It works once, and expires in {formatDuration(seconds * 1000)}.
        </p>
        <CopyButton text={link} label="Copy the link">
          Copy the link
        </CopyButton>
      </div>
    </section>
  );
}
