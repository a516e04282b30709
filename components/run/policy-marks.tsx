// Marks for what bounds a run: its sandbox, its pre-approval, and the project's rules that it goes without.
import { FileLock, ShieldCheck, ShieldOff, Timer, TimerOff } from "lucide-react";
import { isInForce } from "@/server/core/model/grant";
import type { NetworkSetting } from "@/server/core/model/rules";
import type { Run } from "@/server/core/model/run";
import { plural } from "@/server/core/text";
import { useGrants } from "../client/queries";
import { launchUrl } from "../client/urls";
import { GrantLabel } from "../shared/grants/grant-label";
import { Expiry, RevokeButton, Uses } from "../shared/grants/grant-parts";
import { AppLink } from "../ui/app-link";
import { formatTimeLeft } from "../ui/format";
import { CauseAndFix } from "../ui/notice";
import { PopoverMark } from "../ui/popover-mark";
import { Bullets } from "../ui/text";
import { useNow } from "../ui/time";

export function SandboxMark({ run: { sandbox, project, definition } }: { run: Run }) {
  if (!sandbox.kind) {
    return (
      <PopoverMark warn icon={ShieldOff} label="No sandbox">
        <CauseAndFix cause={sandbox.cause} fix={sandbox.fix} />
        <p>
          The agents' commands, the set-up and the checks run with your own rights. The gate stops accidents and
          over-reach, but a command that it allows, such as your tests, runs code that an agent wrote.
        </p>
      </PopoverMark>
    );
  }
  const { network, writable } = project.policy.sandbox;
  const places = ["their worktree", "temp folder", "package caches", ...writable.map((path) => `\`${path}\``)];
  return (
    <PopoverMark icon={ShieldCheck} label={`Sandboxed${networkLabel(network)}`}>
      <p className="font-medium">The agents' commands, the set-up and the checks run under {sandbox.kind}.</p>
      <Bullets
        items={[
          `They can write to ${new Intl.ListFormat("en").format(places)}.`,
          "They can read other files, but not the usual places for keys and credentials.",
          `${networkSentence(network)}${definition?.choices.network === undefined ? "" : " You chose this setting at launch."}`,
          "Time, memory, processes and output are limited.",
        ]}
      />
      <p className="text-muted">
        A program that Muster does not know runs with no network. An approval opens only the part of a command that
        asked, and the card says what that part gets.
      </p>
    </PopoverMark>
  );
}

function networkLabel(network: NetworkSetting): string {
  if (Array.isArray(network)) return network.length > 0 ? `, ${plural(network.length, "host")}` : ", no host listed";
  return network ? "" : ", no network";
}

function networkSentence(network: NetworkSetting): string {
  if (!Array.isArray(network)) return network ? "They can reach any host." : "They have no network.";
  if (network.length === 0) return "An agent's first connection to each host asks you.";
  const hosts = new Intl.ListFormat("en").format(network.map((host) => `\`${host}\``));
  return `They can reach only ${hosts}. An agent's first connection to another host asks you.`;
}

/** The run holds the window as it was given; the list of grants knows whether it still holds. */
export function WindowMark({ id }: { id: string }) {
  const grant = useGrants().data?.find((known) => known.id === id);
  const now = Math.max(useNow(5000), Date.now());
  if (!grant) return null;
  const open = isInForce(grant, new Date(now).toISOString());
  const left = grant.expiresAt ? ` for ${formatTimeLeft(Date.parse(grant.expiresAt) - now)}` : "";
  const label = open ? `Pre-approved${left}` : `Pre-approval ${grant.revokedAt ? "revoked" : "ended"}`;
  return (
    <PopoverMark icon={open ? Timer : TimerOff} label={label}>
      <p className="font-medium">{open ? "This passes without asking:" : "This was pre-approved at launch:"}</p>
      <GrantLabel grant={grant} />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2 text-muted text-xs">
        <Expiry grant={grant} now={now} />
        <Uses grant={grant} />
        {open && <RevokeButton id={id} />}
      </div>
    </PopoverMark>
  );
}

export function UnacceptedMark({ run: { unaccepted, repo } }: { run: Run }) {
  return (
    <PopoverMark warn icon={FileLock} label="Rules not accepted">
      <p className="font-medium">This run goes without these project rules, which you had not accepted at launch:</p>
      <Bullets items={unaccepted} />
      <p className="text-muted">
        For later runs,{" "}
        <AppLink href={launchUrl({ repo })} className="link">
          accept them on the launch form
        </AppLink>
        .
      </p>
    </PopoverMark>
  );
}
