// Free ports, for $PORT.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** A port is not taken until its command listens, so the latest ones are not given out again. */
const recent: number[] = [];
const REMEMBERED = 500;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  if (recent.includes(port)) return freePort();
  if (recent.push(port) > REMEMBERED) recent.shift();
  return port;
}
