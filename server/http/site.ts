// What the routes know of the server that they run in.
import type { Device } from "../core/model/device";
import { newSecret } from "./sign-in";

export type Site = {
  port: number;
  /** The port from which an agent's HTML is previewed. */
  framePort: number;
  /** Lets the command line tell this server from a stranger on the same port before it sends the token. */
  instance: string;
  /** The folder that the launch form offers. */
  dir: string;
  /** Sign-in codes that have not been used. */
  codes: Set<string>;
  /** The pairing code that has not been used, and the device that it makes. */
  pairing: { code: string; until: number; device: Pick<Device, "id" | "name" | "rights"> } | null;
  /** Called when someone opens the dashboard through a server that is already running. */
  expectBrowser(): void;
  /** Ends a transient server that nobody uses, and says whether it will. */
  release(): boolean;
};

export function newCode(site: Site): string {
  const code = newSecret();
  site.codes.add(code);
  return code;
}
