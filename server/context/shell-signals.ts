// Signals about a command that was ended, kept from the network, or has lost its services.
import { signal } from "./signal";

type Command = { label: string; background: boolean };

function subject({ label, background }: Command): string {
  return background ? `The background process of \`${label}\`` : "This command";
}

export function endedByOwner(command: Command, after: string): string {
  const step = command.background
    ? "Start it again only if you still need it."
    : "Use what it printed. If you run it again, make sure that it ends by itself, or put `timeout` before it.";
  return signal("command-ended", `${subject(command)} was ended by the owner after ${after}.`, [step]);
}

export function overSeatLimit(command: Command, limit: string): string {
  const cause = `${subject(command)} was ended, because your commands and background processes together had more than ${limit}.`;
  return signal("limit-reached", cause, ["End the processes that you no longer need, and run less at once."]);
}

const NETWORK_LIMITS = {
  unknown:
    "Muster cannot tell what a program in this command reaches, so the command ran with no network, and without this machine's services.",
  none: "The project gives commands no network.",
  listed:
    "A command reaches only the project's listed hosts, through the proxy in $HTTPS_PROXY, and none of this machine's services.",
};
export type NetworkLimit = keyof typeof NETWORK_LIMITS;

export function networkRefused(limit: NetworkLimit, forAgent: boolean, ports: string[]): string {
  if (!forAgent) return `[Muster: ${NETWORK_LIMITS[limit]} The owner can change that with policy.sandbox.network]`;
  return signal("network-refused", NETWORK_LIMITS[limit], [
    ...(ports.length > 0
      ? [`Your own services are in reach all the same, at 127.0.0.1 on ${ports.map((port) => `$${port}`).join(", ")}.`]
      : []),
    "If that is why it failed, ask the owner for just the hosts, with a variable before the program: `MUSTER_NETWORK=example.org,localhost:5432 PROGRAM`.",
    "A program that uses no proxy needs `MUSTER_NETWORK=any`, and one that needs the owner's sign-in needs `MUSTER_OUTSIDE=1`.",
  ]);
}

export function servicesRestarted(names: string[], setup: string | null): string {
  return signal(
    "services-restarted",
    `Your copy of ${names.join(", ")} had ended, so Muster has started all of your services again, empty.`,
    [
      `Load again whatever data you need in them, such as the project's migrations.${setup ? ` The set-up, which has not run again, is \`${setup}\`.` : ""}`,
    ],
  );
}

export function servicesDown(cause: string): string {
  return signal("services-down", cause, [
    "If a change of yours has broken it, put that right: Muster tries again before each command.",
  ]);
}
