// Which way a request came: straight to Muster's own address, or through the outside address.
import { ownHosts } from "../core/model/device";

export type Side = "local" | "outside";

export type RequestHeaders = Record<string, string | string[] | undefined>;

/** Proxies add these. A browser on this machine sends none of them. */
const PROXY_HEADERS = ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/**
 * Null for a request that came neither way. The Host check stops DNS rebinding. The Origin check stops other pages,
 * those on other local ports included.
 */
export function sideOf(port: number, outside: string | null, headers: RequestHeaders): Side | null {
  const { host = "", origin } = headers;
  const isOwnHost = ownHosts(port).includes(String(host));
  const isProxied = outside !== null && PROXY_HEADERS.some((name) => name in headers);
  if (isOwnHost && !isProxied && (origin === undefined || origin === `http://${host}`)) return "local";
  if (outside === null || (origin !== undefined && origin !== outside)) return null;
  const url = new URL(outside);
  const isSecure = url.protocol === "https:";
  if (isSecure && /^(http|ws)\b/i.test(String(headers["x-forwarded-proto"]))) return null;
  // By default nginx puts Muster's own address in Host, and its `$host` has no port.
  const names = [url.hostname, `${url.hostname}:${url.port || (isSecure ? 443 : 80)}`];
  return isOwnHost || names.includes(String(host).toLowerCase()) ? "outside" : null;
}
