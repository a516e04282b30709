// The proxy through which a command with a network of its own reaches the hosts that it may.
import type { Socket } from "node:net";
import { splitHost } from "../../core/model/hosts";
import type { Env } from "../../system/environment";

/** Gives null to let the connection through, or else why not. `host` has its port. */
export type Admit = (host: string) => Promise<string | null>;

/** Gives the function that serves one connection. It goes through the owner's own proxy, if they have one. */
export async function createProxy(admit: Admit): Promise<(socket: Socket) => void> {
  const [{ Server, RequestError }, { getProxyForUrl }] = await Promise.all([
    import("proxy-chain"),
    import("proxy-from-env"),
  ]);
  const { server } = new Server({
    async prepareRequestFunction({ hostname, port, isHttp }) {
      const host = `${splitHost(hostname).name}:${port}`;
      const refusal = await admit(host);
      // The library knows its error by a name that bundling changes.
      if (refusal !== null) throw Object.assign(new RequestError(refusal, 403), { name: "RequestError" });
      return { upstreamProxyUrl: getProxyForUrl(`${isHttp ? "http" : "https"}://${host}`) || null };
    },
  });
  return (socket) => void server.emit("connection", socket);
}

export const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const VARIABLES = [
  "HTTP_PROXY",
  "HTTPS_PROXY",
  "ALL_PROXY",
  "npm_config_proxy",
  "npm_config_https_proxy",
  "YARN_HTTP_PROXY",
  "YARN_HTTPS_PROXY",
];

/** A loopback name that is listed with no port means the machine's own, so it goes through the proxy too. */
export function proxyEnv(port: number, listed: string[], { MAVEN_OPTS = "" }: Env): Env {
  const direct = LOOPBACK.filter((name) => !listed.includes(name)).map((name) => name.replace(/[[\]]/g, ""));
  const values = {
    ...Object.fromEntries(VARIABLES.map((name) => [name, `http://127.0.0.1:${port}`])),
    NO_PROXY: direct.join(","),
  };
  const java = ["http", "https"]
    .map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`)
    .join(" ");
  return {
    ...Object.fromEntries(
      Object.entries(values).flatMap(([name, value]) => [
        [name, value],
        [name.toLowerCase(), value],
      ]),
    ),
    NODE_USE_ENV_PROXY: "1",
    MAVEN_OPTS: `${MAVEN_OPTS} ${java} -Daether.connector.http.useSystemProperties=true`.trim(),
    GRADLE_OPTS: `${process.env.GRADLE_OPTS ?? ""} ${java}`.trim(),
  };
}
