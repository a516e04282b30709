// Whether this machine has a sandbox that works. Having the program is not enough: a container may refuse it.
import { execa } from "execa";
import type { Sandbox } from "../../core/model/run";
import { readOnlySandbox } from "./bubblewrap";
import { seatbelt } from "./seatbelt";

export async function probeSandbox(): Promise<Sandbox> {
  if (process.env.MUSTER_SANDBOX === "off") return { kind: null, cause: "MUSTER_SANDBOX is off.", fix: "Unset it." };
  const isMac = process.platform === "darwin";
  const [file, ...args] = isMac
    ? seatbelt(
        [
          { path: "/private/tmp", may: "write" },
          { path: "/private/etc/ssh", may: "nothing" },
        ],
        "loopback",
      )
    : readOnlySandbox({ processes: null, network: null }, true);
  const { failed, code, stderr } = await execa(file, [...args, "true"], { reject: false, timeout: 30_000 });
  if (!failed) return { kind: isMac ? "seatbelt" : "bubblewrap" };
  if (code === "ENOENT")
    return { kind: null, cause: `${file} is not installed.`, fix: "Install the package `bubblewrap`." };
  const fix = isMac
    ? "Start Muster outside any other sandbox."
    : "Allow unprivileged user namespaces for `bwrap`; on Ubuntu that takes an AppArmor profile.";
  return { kind: null, cause: `${file} does not work here: ${stderr.trim()}`, fix };
}
