// The ways out of one seat's or check's own network: the proxy, and single ports of this machine. This process holds
// them, so after a restart they are there again from the next command on.
import { once } from "node:events";
import { readdirSync, readlinkSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { Mutex } from "async-mutex";
import { isListedHost, splitHost } from "../../core/model/hosts";
import { connectIn, LOCALHOST, listenIn, listeningPorts } from "./holder";
import { type Admit, createProxy, LOOPBACK } from "./proxy";

export type GatewayTerms = {
  /** The process that holds the network. Null on macOS, where the proxy listens on the machine's own loopback. */
  holder: number | null;
  listed: string[];
  /** The ports of its services that run outside that network. */
  services: number[];
  /** Decides on a host that is not listed. */
  admit: Admit;
  /** The holder of a seat's processes, if most of them have the machine's network. Their servers are reached both ways. */
  processes: number | null;
};

export type Gateway = ReturnType<typeof createGateway>;

/** Below the ports that the system gives out. */
const PROXY_PORT = 31280;
const WATCH_MS = 400;

const gateways = new Map<string, Gateway>();

/** `id` is the same for all commands that share the network. */
export async function openGateway(id: string, terms: GatewayTerms): Promise<Gateway> {
  if (gateways.get(id)?.holder !== terms.holder) closeGateways(id);
  const gateway = gateways.get(id) ?? createGateway(terms);
  gateways.set(id, gateway);
  await gateway.update(terms);
  return gateway;
}

/** Of this id or, if it ends with a slash, of all that start with it. */
export function closeGateways(id: string): void {
  for (const [key, gateway] of gateways) {
    if (key !== id && !(id.endsWith("/") && key.startsWith(id))) continue;
    gateway.close();
    gateways.delete(key);
  }
}

function createGateway(first: GatewayTerms) {
  const { holder } = first;
  let terms = first;
  const opened = new Set<string[]>();
  const [inward, outward] = [new Map<number, Server>(), new Map<number, Server>()];
  const sockets = new Set<Socket>();
  const changing = new Mutex();
  let proxy: Promise<Server | undefined> | undefined;
  let isClosed = false;
  const hosts = (): string[] => [terms.listed, ...opened].flat();
  const watching =
    first.processes === null ? undefined : setInterval(() => changing.isLocked() || sync(), WATCH_MS).unref();

  function serve(server: Server | undefined, handle: (socket: Socket) => void): Server | undefined {
    // Without it, a client that has finished sending would get no answer.
    return (
      server &&
      Object.assign(server, { allowHalfOpen: true })
        .unref()
        .on("connection", (socket) => {
          sockets.add(
            socket
              .unref()
              .on("close", () => sockets.delete(socket))
              .on("error", () => {}),
          );
          handle(socket);
        })
    );
  }

  async function keep(
    servers: Map<number, Server>,
    ports: number[],
    open: (port: number) => Promise<Server | undefined>,
  ): Promise<void> {
    for (const [port, server] of servers) if (!ports.includes(port) && servers.delete(port)) server.close();
    for (const port of new Set(ports)) {
      const server = servers.has(port) ? undefined : await open(port);
      if (server) servers.set(port, server);
    }
  }

  function sync(): Promise<void> {
    return changing.runExclusive(async () => {
      if (holder === null) return;
      const local = hosts()
        .map(splitHost)
        .flatMap(({ name, port }) => (LOOPBACK.includes(name) && port) || []);
      const own = terms.processes === null ? [] : portsOf(terms.processes);
      const inside = [...listeningPorts(holder).values()].filter((port) => port !== PROXY_PORT && !inward.has(port));
      const wanted = [...terms.services, ...local, ...own].filter((port) => !inside.includes(port));
      await keep(inward, isClosed ? [] : wanted, async (port) =>
        serve(await listenIn(holder, port), (socket) =>
          join(socket, connect({ port, ...LOCALHOST, allowHalfOpen: true })),
        ),
      );
      await keep(outward, isClosed || terms.processes === null ? [] : inside, async (port) =>
        serve(await listenHere(port), async (socket) => join(socket, await connectIn(holder, port))),
      );
    });
  }

  async function startProxy(): Promise<Server | undefined> {
    const handle = await createProxy(async (host) => (isListedHost(hosts(), host) ? null : terms.admit(host)));
    return serve(await (holder === null ? listenHere(0) : listenIn(holder, PROXY_PORT)), handle);
  }

  return {
    holder,
    update(latest: GatewayTerms): Promise<void> {
      terms = latest;
      return sync();
    },
    async proxyPort(): Promise<number> {
      proxy ??= startProxy();
      const server = await proxy;
      if (!server) proxy = undefined;
      return (server?.address() as AddressInfo | undefined)?.port ?? PROXY_PORT;
    },
    /** Lets these through as well, until the function that it gives is called. */
    async open(more: string[]): Promise<() => void> {
      const entry = [...more];
      opened.add(entry);
      await sync();
      return () => void (opened.delete(entry) && sync());
    },
    close(): void {
      isClosed = true;
      clearInterval(watching);
      for (const socket of sockets) socket.destroy();
      void Promise.all([sync(), proxy?.then((server) => server?.close())]);
    },
  };
}

async function listenHere(port: number): Promise<Server | undefined> {
  const server = createServer().listen(port, "127.0.0.1");
  return once(server, "listening").then(
    () => server,
    () => undefined,
  );
}

function join(near: Socket, far: Socket | undefined): void {
  if (!far) return void near.destroy();
  far.unref().on("error", () => near.destroy());
  near
    .on("close", () => far.destroy())
    .pipe(far)
    .pipe(near);
}

/** The ports of the machine's network on which the processes in the holder's namespace listen. */
function portsOf(processes: number): number[] {
  const listening = listeningPorts("self");
  const proc = `/proc/${processes}/root/proc`;
  const orNone = <Item>(look: () => Item[]): Item[] => {
    try {
      return look();
    } catch {
      // It has ended in the meantime.
      return [];
    }
  };
  return orNone(() => readdirSync(proc).filter((name) => /^\d+$/.test(name)))
    .flatMap((pid) => orNone(() => readdirSync(`${proc}/${pid}/fd`).map((fd) => `${proc}/${pid}/fd/${fd}`)))
    .flatMap((link) => orNone(() => [readlinkSync(link)]))
    .flatMap((target) => listening.get(/^socket:\[(\d+)\]$/.exec(target)?.[1] ?? "") ?? []);
}
