// How far one command's network reaches, by the project's setting and by what its call was given.
import type { CallAccess } from "../../core/model/call";
import type { Env } from "../../system/environment";
import type { Home } from "../../system/home";
import { type Gateway, openGateway } from "../network/gateway";
import { type Admit, proxyEnv } from "../network/proxy";
import type { WorkspaceRun } from "../run-place";
import { copiesOf } from "../services/copies";
import type { Holders } from "./bubblewrap";
import { networkOf, networkTreeOf, seatNamespaces } from "./namespaces";
import type { SeatbeltNetwork } from "./seatbelt";

export type Reach = {
  /** Whether it has the machine's own network. */
  online: boolean;
  /** Whether it is also kept from the sockets of this machine's services. */
  hidesSockets: boolean;
  holders: Holders;
  seatbelt: SeatbeltNetwork;
  gateway: Gateway | null;
  /** The variables that go with its network, such as those for the proxy. `env` is what it has besides. */
  variables(env: Env): Env;
};

export type Reacher = { seat: string; access: CallAccess | null; admit?: Admit | undefined };

/** npm would otherwise try for over a minute before an agent hears that it has no network. */
const NO_RETRIES = { npm_config_fetch_retries: "0", PIP_RETRIES: "0", CARGO_NET_RETRY: "0" };

export const NOT_LISTED: Admit = async (host) => `Muster: ${host} is not among the hosts in policy.sandbox.network.\n`;

/** `access` is null for all but an agent's commands. */
export async function reachOf(
  home: Home,
  run: WorkspaceRun,
  { seat, access, admit = NOT_LISTED }: Reacher,
): Promise<Reach> {
  const { network: setting } = run.project.policy.sandbox;
  const [hosts, offline] = [access?.hosts ?? [], access?.offline ?? false];
  const listed = typeof setting === "boolean" ? [] : setting;
  const online = (access?.network ?? false) || (setting === true && !offline && hosts.length === 0);
  const hasProxy = !online && (hosts.length > 0 || (typeof setting !== "boolean" && !offline));
  const isLinux = run.sandbox.kind === "bubblewrap";
  const shared = isLinux && access ? await seatNamespaces(home, run, seat) : null;
  const needsHolder = isLinux && !online && (hasProxy || run.project.services !== undefined);
  const holders = shared ?? { processes: null, network: needsHolder ? await networkOf(home, run, seat) : null };
  const copies = copiesOf(home, run, seat);
  const hasWayOut = !online && (isLinux ? holders.network !== null : hasProxy);
  const gateway = !hasWayOut
    ? null
    : await openGateway(networkTreeOf(home, run, seat).id, {
        ...{ holder: holders.network, listed, admit },
        services: copies.filter(({ sandbox }) => !sandbox || setting === true).map(({ port }) => port),
        processes: setting === true ? holders.processes : null,
      });
  const port = hasProxy ? await gateway?.proxyPort() : undefined;
  const isSealed = offline && hosts.length === 0;
  return {
    ...{ online, holders, gateway },
    hidesSockets: !online && (setting !== false || offline),
    seatbelt: online ? "any" : isSealed ? copies.map((copy) => copy.port) : "loopback",
    variables: (env) =>
      port !== undefined ? proxyEnv(port, [...listed, ...hosts], env) : offline && !online ? NO_RETRIES : {},
  };
}
