// What an approval would open, in words for the owner.
import { headline } from "../text";
import type { CallAccess, CallPart } from "./call";

export function describeAccess(access: CallAccess): string {
  if (access.unconfined) return "The whole command runs outside the sandbox, with your rights and credentials.";
  const parts = (access.parts ?? []).flatMap(describePart);
  const more = moreOf({ ...access, hosts: access.hosts ?? [], sharedGit: access.git === "shared" });
  const isOffline = access.offline && !access.network && !access.hosts?.length;
  const subject = parts.length > 0 ? "Any other part" : "It";
  const rest = `${subject} stays in the sandbox${isOffline ? " with no network" : ""}${more && `, and may also ${more}`}.`;
  return [...new Set(parts), rest].join(" ");
}

/** Whether any of it runs with the owner's rights. */
export function leavesSandbox({ unconfined, parts = [] }: CallAccess): boolean {
  return unconfined || parts.some(({ runs }) => runs === "outside" || runs === "push");
}

function describePart(part: CallPart): string[] {
  const name = `\`${headline(part.label.replaceAll("`", "'"), 80)}\``;
  if (part.runs === "outside") return [`${name} runs outside the sandbox, with your rights and credentials.`];
  if (part.runs === "push") return [`${name} runs outside the sandbox, with your git credentials and no hooks.`];
  const folders = part.write.map((path) => `\`${path}\``).join(" and ");
  const more = [folders && `change the files that it names in ${folders}`, moreOf({ ...part, write: [] })]
    .filter(Boolean)
    .join(", and ");
  return more ? [`${name} runs in a sandbox, and may ${more}.`] : [];
}

function moreOf({
  write,
  sharedGit,
  network,
  hosts,
}: Pick<CallPart, "write" | "sharedGit" | "network" | "hosts">): string {
  return [
    ...write.map((path) => `write to \`${path}\``),
    ...(sharedGit ? ["change the repository's shared git state"] : []),
    ...(network ? ["use the network"] : hosts.length > 0 ? [`connect to \`${hosts.join("`, `")}\``] : []),
  ].join(", and ");
}
