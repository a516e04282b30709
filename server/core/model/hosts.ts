// Hosts, as `policy.sandbox.network` and grants name them: `example.org`, `*.example.org`, or either with a port.

export function splitHost(host: string): { name: string; port: number | null } {
  const [, name = "", port] = /^(.*?)\.?(?::(\d+))?$/s.exec(host.toLowerCase()) ?? [];
  return { name, port: port === undefined ? null : Number(port) };
}

/** A pattern with no port holds for every port. `*.example.org` does not hold for `example.org` itself. */
export function isListedHost(patterns: string[], host: string): boolean {
  const wanted = splitHost(host);
  return patterns.map(splitHost).some(({ name, port }) => {
    const isNamed = name.startsWith("*.") ? wanted.name.endsWith(name.slice(1)) : name === wanted.name;
    return isNamed && (port === null || port === wanted.port);
  });
}

/** What both allow. */
export function narrowerNetwork(one: boolean | string[], other: boolean | string[]): boolean | string[] {
  if (typeof one === "boolean") return one && other;
  if (typeof other === "boolean") return other && one;
  return [...new Set([...one, ...other])].filter((host) => isListedHost(one, host) && isListedHost(other, host));
}
