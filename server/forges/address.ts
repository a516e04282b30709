// Reading a remote's address, and deciding whether a forge's url belongs to it.

/** `origin` is null for an address that git reaches through ssh or its own protocol. `path` has no `.git`. */
export type Address = { host: string; origin: string | null; path: string };

/** Null for a remote on the disk. */
export function parseAddress(remote: string): Address | null {
  const [, host, path] = /^(?:[^@/]+@)?([^:/]+):(?!\/\/)(.*)$/.exec(remote) ?? [];
  const full = host ? `ssh://${host}/${path}` : remote;
  const url = URL.canParse(full) ? new URL(full) : null;
  if (!url?.hostname) return null;
  return {
    host: url.hostname.toLowerCase(),
    origin: /^https?:$/.test(url.protocol) ? url.origin : null,
    path: url.pathname.replace(/^\/+|(\.git)?\/*$/g, ""),
  };
}

/** The forge's url and the repository's path there. `given` is the url that the project's file names. */
export function splitAddress(
  { host, origin, path }: Address,
  hasSubgroups: boolean,
  given: string | undefined,
): { url: string; project: string } {
  const parts = path.split("/");
  const folder = hasSubgroups || !origin ? [] : parts.slice(0, -2);
  const url = (given ?? [origin ?? `https://${host}`, ...folder].join("/")).replace(/\/+$/, "");
  const prefix = `${new URL(url).pathname.slice(1)}/`;
  const within = path.startsWith(prefix) ? path.slice(prefix.length) : path;
  return { url, project: hasSubgroups ? within : parts.slice(-2).join("/") };
}

/** Whether a token that is sent to `url` goes to the remote's own server, and as safely as git's requests do. */
export function isHostOf(url: string, { host, origin }: Address): boolean {
  const local = (name: string): string => name.replace(/(?<=^|\/\/)(127\.0\.0\.1|\[::1\])(?=:|$)/, "localhost");
  const forge = new URL(url);
  if (origin) return local(forge.origin) === local(origin);
  return local(forge.hostname) === local(host) && (forge.protocol === "https:" || local(host) === "localhost");
}
