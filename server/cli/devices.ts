// `muster devices`: the outside address, pairing, rights and revoking.
import { renderUnicodeCompact } from "uqr";
import type { DevicesView, Pairing } from "../core/api/devices";
import { Problem } from "../core/errors";
import { RIGHTS_TEXT, type Rights } from "../core/model/device";
import { plain } from "../core/text";
import { openHome } from "../system/home";
import { findServer } from "./client";
import { withServer } from "./own-server";

export type JsonFlag = { json?: boolean };
export type AddressFlags = JsonFlag & { remove?: boolean };
export type PairFlags = JsonFlag & { full?: boolean };

/** Posts the change, if there is one, and prints how things then stand. */
function show({ json }: JsonFlag, change?: { path: string; body: object }): Promise<void> {
  return withServer(async (server) => {
    if (change) await server.call(`/api/devices/${change.path}`, change.body);
    const view = await server.call<DevicesView>("/api/devices");
    console.log(json ? JSON.stringify(view) : plain(describe(view, server.transient)));
  });
}

function describe({ address, local, devices }: DevicesView, isTransient: boolean): string {
  const next = isTransient
    ? "Keep `muster` running, and lead your tunnel or proxy to its port."
    : `Your tunnel or proxy must lead to ${local}.`;
  const width = Math.max(...devices.map(({ name }) => name.length));
  const rows = devices.map(({ id, name, rights, usedAt }) => {
    const used = new Date(usedAt).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    return `${id}  ${name.padEnd(width)}  ${RIGHTS_TEXT[rights]}; last used ${used}`;
  });
  return [
    address
      ? `The outside address is ${address}. ${next}`
      : "Muster answers only on this machine. To name an outside address: muster devices address URL",
    ...(address && rows.length === 0 ? ["No device is paired. To pair one: muster devices pair NAME"] : rows),
  ].join("\n");
}

export function list(flags: JsonFlag): Promise<void> {
  return show(flags);
}

export function address(url: string | undefined, flags: AddressFlags): Promise<void> {
  if (url !== undefined && flags.remove) throw new Problem("--remove takes no address.", "Leave one of them out.");
  return show(
    flags,
    url !== undefined || flags.remove ? { path: "address", body: { address: url ?? null } } : undefined,
  );
}

export function rights(device: string, given: Rights, flags: JsonFlag): Promise<void> {
  return show(flags, { path: `${encodeURIComponent(device)}/rights`, body: { rights: given } });
}

export function revoke(device: string, flags: JsonFlag): Promise<void> {
  return show(flags, { path: `${encodeURIComponent(device)}/revoke`, body: {} });
}

export async function pair(name: string | undefined, { json, full }: PairFlags): Promise<void> {
  const server = await findServer(openHome());
  if (!server)
    throw new Problem("Muster is not running, so no device can reach it.", "Run `muster`, and then pair the device.");
  const pairing = await server.call<Pairing>("/api/devices/pairing", { name, rights: full ? "full" : "decide" });
  if (json) return console.log(JSON.stringify(pairing));
  // The blocks are the light squares, so on a terminal the colours are fixed, whatever its theme.
  const lines = renderUnicodeCompact(pairing.link, { border: 3 }).split("\n");
  for (const line of lines) console.log(process.stdout.isTTY ? `\x1b[97;40m${line}\x1b[0m` : line);
  console.log(`\nScan this with the device's camera, or open ${pairing.link}`);
  console.log(`In an app on the home screen, type the code: ${pairing.code}`);
  console.log("It works once, within five minutes.");
}
