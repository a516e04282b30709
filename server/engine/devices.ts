// The outside address and the paired devices. They share one row; if it is damaged, there is no address and no device.
import { randomBytes } from "node:crypto";
import { Problem } from "../core/errors";
import { DEVICE_TOKEN_PREFIX, Device, type Rights, StoredDevices } from "../core/model/device";
import { now } from "../core/model/items";
import { OWNER_DEVICES, putDocument, readDocument } from "../store/documents";
import { sha256 } from "../system/hash";
import type { Engine } from "./engine";

/** A page makes many requests, and its last use need be no more exact than this. */
const USE_STEP_MS = 60_000;

function readStored({ store }: Engine): StoredDevices {
  return readDocument(store, "Settings", OWNER_DEVICES, StoredDevices) ?? { address: null, devices: [] };
}

async function change(engine: Engine, decide: (stored: StoredDevices) => Partial<StoredDevices>): Promise<void> {
  await engine.store.transact(() => {
    const stored = readStored(engine);
    putDocument(engine.store, "Settings", OWNER_DEVICES, { ...stored, ...decide(stored) });
  }, true);
  engine.events.emit("devices");
}

export function outsideAddress(engine: Engine): string | null {
  return readStored(engine).address;
}

export function setOutsideAddress(engine: Engine, address: string | null): Promise<void> {
  return change(engine, () => ({ address }));
}

export function listDevices(engine: Engine): Device[] {
  return readStored(engine).devices.map((device) => Device.parse(device));
}

export function deviceOfToken(engine: Engine, token: string): Device | null {
  const hash = sha256(token);
  const found = readStored(engine).devices.find((device) => device.hash === hash);
  return found ? Device.parse(found) : null;
}

/** Gives its token, which is not kept. */
export async function addDevice(engine: Engine, made: Pick<Device, "id" | "name" | "rights">): Promise<string> {
  const token = DEVICE_TOKEN_PREFIX + randomBytes(32).toString("base64url");
  await change(engine, ({ devices }) => ({
    devices: [
      ...devices,
      { ...made, name: freeName(devices, made.name), pairedAt: now(), usedAt: now(), hash: sha256(token) },
    ],
  }));
  return token;
}

/** The audit knows a device by its name, so no two share one. */
function freeName(devices: Device[], wanted: string, number = 1): string {
  const name = number === 1 ? wanted : `${wanted} ${number}`;
  return devices.some((device) => isNamed(device, name)) ? freeName(devices, wanted, number + 1) : name;
}

function isNamed(device: Device, name: string): boolean {
  return device.name.toLowerCase() === name.toLowerCase();
}

function idOf(engine: Engine, idOrName: string): string {
  const { devices } = readStored(engine);
  const found = devices.find(({ id }) => id === idOrName) ?? devices.find((device) => isNamed(device, idOrName));
  if (found) return found.id;
  throw new Problem(`There is no device "${idOrName}".`, "`muster devices` lists them.", "not-found");
}

function update(engine: Engine, id: string, fields: Partial<Device>): Promise<void> {
  return change(engine, ({ devices }) => ({
    devices: devices.map((device) => (device.id === id ? { ...device, ...fields } : device)),
  }));
}

export function setRights(engine: Engine, idOrName: string, rights: Rights): Promise<void> {
  return update(engine, idOf(engine, idOrName), { rights });
}

export function revokeDevice(engine: Engine, idOrName: string): Promise<void> {
  const id = idOf(engine, idOrName);
  return change(engine, ({ devices }) => ({ devices: devices.filter((device) => device.id !== id) }));
}

/** The request does not wait for it, and goes through on a full disk too. */
export function noteUse(engine: Engine, { id, usedAt }: Device): void {
  if (Date.now() - Date.parse(usedAt) >= USE_STEP_MS) update(engine, id, { usedAt: now() }).catch(console.error);
}
