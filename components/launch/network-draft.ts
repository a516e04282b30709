// The run's network setting while the form edits it.
import type { LaunchPreview } from "@/server/core/api/views";
import { HostPattern, NetworkSetting } from "@/server/core/model/rules";

/** `hosts` is kept while another `reach` is chosen. */
export type NetworkDraft = { reach: "any" | "hosts" | "none"; hosts: string };

export function toNetworkDraft({ project, registries, lastNetwork }: LaunchPreview): NetworkDraft {
  const setting = lastNetwork ?? project.policy.sandbox.network;
  if (Array.isArray(setting)) return { reach: "hosts", hosts: setting.join("\n") };
  return { reach: setting ? "any" : "none", hosts: registries.join("\n") };
}

/** `setting` is missing while there are faults. `chosen` is what the launch gets: nothing, if it can follow the project's file. */
export type Network = { setting?: NetworkSetting; chosen?: NetworkSetting; isOwn: boolean; faults: string[] };

export function readNetwork({ reach, hosts }: NetworkDraft, { project, sandbox, lastNetwork }: LaunchPreview): Network {
  if (!sandbox.kind) return { isOwn: false, faults: [] };
  const listed = [...new Set(hosts.split(/[\s,]+/).filter(Boolean))];
  const { data: setting } = NetworkSetting.safeParse(reach === "hosts" ? listed : reach === "any");
  if (setting === undefined) return { isOwn: false, faults: faultsIn(listed) };
  const isOwn = JSON.stringify(setting) !== JSON.stringify(project.policy.sandbox.network);
  // Going back to the project's setting is a choice to remember too.
  return { setting, chosen: isOwn || lastNetwork !== null ? setting : undefined, isOwn, faults: [] };
}

function faultsIn(hosts: string[]): string[] {
  const bad = hosts.filter((host) => !HostPattern.safeParse(host).success).map((host) => `\`${host}\``);
  if (bad.length === 0)
    return ["The list has too many hosts.", "Cover several with one entry, such as `*.example.com`."];
  const named = new Intl.ListFormat("en").format(bad.length > 4 ? [...bad.slice(0, 3), `${bad.length - 3} more`] : bad);
  return [
    `${named} ${bad.length > 1 ? "are not hosts" : "is not a host"}.`,
    "Write `example.org`, `*.example.com` or `localhost:5432`, with no scheme and no path.",
  ];
}

export function networkYaml(setting: NetworkSetting): string {
  const entry = (host: string) => `\n      - ${/^[a-z][\w-]*[.:]/.test(host) ? host : JSON.stringify(host)}`;
  const value = Array.isArray(setting) ? setting.map(entry).join("") || " []" : ` ${setting}`;
  return `policy:\n  sandbox:\n    network:${value}\n`;
}
