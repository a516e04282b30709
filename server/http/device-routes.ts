// The routes of the outside address and of paired devices.
import { z } from "zod";
import { AddressInput, DevicesView, Pairing, PairingInput } from "../core/api/devices";
import { Device, outsideOrigin } from "../core/model/device";
import { listDevices, outsideAddress, revokeDevice, setOutsideAddress, setRights } from "../engine/devices";
import { openPairing } from "./pairing";
import { command, type Route, route } from "./route";

export const DEVICE_ROUTES: Route[] = [
  route(
    "GET /device",
    "The paired device whose token this is; null for the owner's",
    { gives: z.object({ device: Device.nullable() }) },
    ({ c }) => ({ device: c.get("device") ?? null }),
  ),
  route("GET /devices", "The outside address, and the paired devices", { gives: DevicesView }, ({ engine, site }) => ({
    address: outsideAddress(engine),
    local: `http://127.0.0.1:${site.port}`,
    devices: listDevices(engine),
  })),
  command("/devices/address", "Name or remove the outside address", AddressInput, ({ engine, site, input }) => {
    const address = input.address === null ? null : outsideOrigin(input.address, site.port);
    site.pairing = null;
    return setOutsideAddress(engine, address);
  }),
  route(
    "POST /devices/pairing",
    "Make a one-use pairing code, in place of the last",
    { takes: PairingInput, gives: Pairing },
    ({ engine, site, input }) => openPairing(engine, site, input),
  ),
  command(
    "/devices/:id/rights",
    "Change the rights of the device with this id or name",
    Device.pick({ rights: true }),
    ({ engine, param, input }) => setRights(engine, param("id"), input.rights),
  ),
  command("/devices/:id/revoke", "Revoke a device, and close its connections", undefined, ({ engine, param }) =>
    revokeDevice(engine, param("id")),
  ),
];
