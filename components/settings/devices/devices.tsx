// The outside address, the paired devices, and pairing another.
import { Smartphone } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Field, Form, Input, Select } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import { Awaited } from "@/components/ui/page";
import { Ago } from "@/components/ui/time";
import { useDraft, whenSent } from "@/components/ui/use-draft";
import type { DevicesView } from "@/server/core/api/devices";
import { type Device, RIGHTS_TEXT, Rights } from "@/server/core/model/device";
import { PairDevice } from "./pair-device";
import { useDeviceCommand, useDevices } from "./queries";

export function Devices() {
  const query = useDevices();
  const view = query.data;
  return (
    <>
      <p className="mb-2 text-muted text-xs">
        Muster listens only on this machine. A tunnel or proxy of yours, such as Tailscale, brings a device to it.
      </p>
      {view ? (
        <div className="card divide-y">
          <AddressForm {...view} />
          {view.address && <PairDevice key={view.address} devices={view.devices} />}
          {view.devices.length > 0 && (
            <ul aria-label="Devices" className="divide-y">
              {view.devices.map((device) => (
                <DeviceRow key={device.id} device={device} />
              ))}
            </ul>
          )}
        </div>
      ) : (
        <Awaited what="the devices" query={query} />
      )}
    </>
  );
}

function AddressForm({ address, local }: DevicesView) {
  const save = useDeviceCommand<{ address: string | null }>("address");
  const [typed, setTyped, clear] = useDraft("outside address", address ?? "");
  const wanted = typed.trim() || null;
  const submit = () => whenSent(save.mutateAsync({ address: wanted }), clear);
  const hint = `Where your tunnel or proxy answers. It must lead to ${local}. The webhook's links use it. While it is empty, no device can connect from outside.`;
  return (
    <Form aria-label="Devices' way in" className="flex flex-col gap-3 p-4" onSubmit={submit}>
      <Field label="Outside address" hint={hint}>
        {(control) => (
          <div className="flex gap-2">
            <Input
              {...control}
              code
              inputMode="url"
              className="flex-1"
              placeholder="https://muster.example.org"
              aria-invalid={save.isError}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
            <Button type="submit" disabled={wanted === address || save.isPending}>
              {wanted === null && address ? "Remove" : "Use this"}
            </Button>
          </div>
        )}
      </Field>
      <Failure error={save.error} />
    </Form>
  );
}

function DeviceRow({ device: { id, name, rights, usedAt } }: { device: Device }) {
  const change = useDeviceCommand<{ rights: Rights }>(`${id}/rights`);
  const revoke = useDeviceCommand(`${id}/revoke`);
  return (
    <li aria-label={name} className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-2.5">
      <Smartphone aria-hidden className="size-4 shrink-0 text-muted" />
      <div className="min-w-0 flex-1 basis-32">
        <p className="wrap-anywhere font-medium">{name}</p>
        <p className="text-muted text-xs">
          Last used <Ago at={usedAt} />
        </p>
      </div>
      <Select
        small
        aria-label={`Rights of ${name}`}
        disabled={change.isPending}
        value={rights}
        onChange={({ target }) => change.mutate({ rights: Rights.parse(target.value) })}
      >
        {Rights.options.map((each) => (
          <option key={each} value={each}>
            {RIGHTS_TEXT[each]}
          </option>
        ))}
      </Select>
      <Button small look="danger" disabled={revoke.isPending} onClick={() => revoke.mutate({})}>
        Revoke
      </Button>
      <Failure error={change.error ?? revoke.error} />
    </li>
  );
}
