// The review by a second vendor: said and refusable where it is the default, and offered where a program is named.
import { Lightbulb } from "lucide-react";
import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import type { SecondVendor } from "@/server/core/workflow/second-vendor";
import type { useSecondVendor } from "../shared/settings/use-second-vendor";
import { Button } from "../ui/button";
import { Failure } from "../ui/notice";
import { TickBox } from "../ui/tick-box";

type Props = { second: SecondVendor; isDefault: boolean; setting: ReturnType<typeof useSecondVendor>; onUse(): void };

export function SecondVendorField({ second, isDefault, setting: { value, set, error }, onUse }: Props) {
  const reason = `An oracle from another vendor is less likely to share the blind spots of ${second.builder}.`;
  if (!value || (!isDefault && value === "never")) return null;
  if (!isDefault)
    return (
      <div className="flex flex-wrap items-center gap-2 rounded-md bg-sunken px-3 py-2">
        <p className="flex min-w-48 flex-1 gap-2 text-muted text-xs">
          <Lightbulb aria-hidden className="mt-0.5 size-3.5 shrink-0" /> {reason}
        </p>
        <Button small onClick={onUse}>
          Use {AGENT_PROGRAMS[second.program.runtime].title} for {second.oracle}
        </Button>
      </div>
    );
  return (
    <div className="flex flex-col gap-1.5 rounded-md bg-sunken px-3 py-2">
      <TickBox value="on" picked={value === "never" ? [] : ["on"]} onChange={([on]) => set(on ? "form" : "never")}>
        <span className="font-medium">A second vendor reviews</span>{" "}
        <span className="block text-muted text-xs">
          {value === "never"
            ? `${reason} This stays off until you tick it.`
            : `${second.notice} If you untick this, it stays off.`}
        </span>
      </TickBox>
      {value !== "never" && (
        <div className="pl-5.5 text-xs">
          <TickBox
            value="on"
            picked={value === "always" ? ["on"] : []}
            onChange={([on]) => set(on ? "always" : "form")}
          >
            Also in command-line and unattended runs
          </TickBox>
        </div>
      )}
      <Failure error={error} />
    </div>
  );
}
