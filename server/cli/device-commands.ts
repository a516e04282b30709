// The arguments of `muster devices`.
import { Argument, type Command } from "commander";
import { Rights } from "../core/model/device";
import type { AddressFlags, JsonFlag, PairFlags } from "./devices";

const JSON_HELP = "print the result as one JSON value";

export function addDeviceCommands(program: Command): void {
  const load = (): Promise<typeof import("./devices")> => import("./devices");
  const devices = program
    .command("devices")
    .description("list the paired phones and other devices, with their last use")
    .allowExcessArguments(false)
    .option("--json", JSON_HELP)
    .action(async (flags: JsonFlag) => (await load()).list(flags));

  devices
    .command("address [url]")
    .description("name the outside address, at which your tunnel or proxy reaches Muster")
    .option("--remove", "answer only on this machine again")
    .option("--json", JSON_HELP)
    .action(async (url: string | undefined, flags: AddressFlags) => (await load()).address(url, flags));

  devices
    .command("pair [name]")
    .description("print a QR code that pairs one device within five minutes")
    .option("--full", "also let it type in terminals, launch, queue and change settings")
    .option("--json", JSON_HELP)
    .action(async (name: string | undefined, flags: PairFlags) => (await load()).pair(name, flags));

  devices
    .command("rights <device>")
    .description("change what the device with this name or id may do")
    .addArgument(new Argument("<rights>").choices(Rights.options))
    .option("--json", JSON_HELP)
    .action(async (device: string, rights: Rights, flags: JsonFlag) => (await load()).rights(device, rights, flags));

  devices
    .command("revoke <device>")
    .description("sign out the device with this name or id, at once")
    .option("--json", JSON_HELP)
    .action(async (device: string, flags: JsonFlag) => (await load()).revoke(device, flags));
}
