// Paired devices, and the outside address at which they reach Muster.
import { z } from "zod";
import { Problem } from "../errors";

/** A page can tell from its token that it is on a device, before it has asked the server. */
export const DEVICE_TOKEN_PREFIX = "device.";

/** With `decide`, a device reads, decides, answers and lands. */
export const Rights = z.enum(["decide", "full"]);
export type Rights = z.infer<typeof Rights>;

export const RIGHTS_TEXT: Record<Rights, string> = { decide: "Reads, decides and lands", full: "Full rights" };

export const Device = z.object({
  id: z.string(),
  name: z.string(),
  rights: Rights,
  pairedAt: z.iso.datetime(),
  usedAt: z.iso.datetime(),
});
export type Device = z.infer<typeof Device>;

/** `hash` is the SHA-256 of a device's token. */
export const StoredDevices = z.object({
  address: z.url({ protocol: /^https?$/ }).nullable(),
  devices: z.array(Device.extend({ hash: z.string() })),
});
export type StoredDevices = z.infer<typeof StoredDevices>;

const EXAMPLE = "Give it as https://muster.example.org, with its port if that is not 443.";

/** What the owner typed, in the form in which a browser sends it as `Origin`. Muster itself is on `port`. */
export function outsideOrigin(typed: string, port: number): string {
  const text = typed.trim();
  if (!/^https?:\/\/[^\s*]+$/i.test(text) || !URL.canParse(text))
    throw new Problem("The outside address is not a web address.", EXAMPLE);
  const url = new URL(text);
  if (!/^([\w.-]+|\[[\da-f:]+\])$/.test(url.hostname))
    throw new Problem("The outside address does not name a host.", EXAMPLE);
  if (url.username || url.password) throw new Problem("The outside address cannot hold a user or password.", EXAMPLE);
  if (url.pathname !== "/" || url.search || url.hash)
    throw new Problem("The outside address cannot have a path.", "Give Muster a host name or a port of its own.");
  if (url.protocol === "http:" && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname))
    throw new Problem(
      "Plain HTTP would show a device's token to the network.",
      "Use https://, or a tunnel that ends on the device, such as http://localhost:4748.",
    );
  if (ownHosts(port).includes(url.host))
    throw new Problem("That is Muster's own address.", "Let the tunnel or proxy listen on another port.");
  return url.origin;
}

export function ownHosts(port: number): string[] {
  return [`127.0.0.1:${port}`, `localhost:${port}`];
}
