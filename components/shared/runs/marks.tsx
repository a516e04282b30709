// Marks that qualify everything else that a run shows.
import { Drama, TriangleAlert } from "lucide-react";
import { PopoverMark } from "@/components/ui/popover-mark";
import { Bullets } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import { plural } from "@/server/core/text";

export function WarningsMark({ warnings }: { warnings: string[] }) {
  return (
    <PopoverMark warn icon={TriangleAlert} label={plural(warnings.length, "warning")}>
      <p className="font-medium">About this run's agent programs:</p>
      <Bullets items={warnings} />
    </PopoverMark>
  );
}

export function RehearsalMark() {
  return (
    <Badge tone="busy" title="A script plays in place of the model. The agents, the gate and the checks are real.">
      <Drama aria-hidden /> Rehearsal
    </Badge>
  );
}
