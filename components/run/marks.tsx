// Marks that qualify everything else that a run shows.
import { Drama } from "lucide-react";
import { Badge } from "../ui/tone";

export function RehearsalMark() {
  return (
    <Badge tone="busy" title="A script plays in place of the model. The agents, the gate and the checks are real.">
      <Drama aria-hidden /> Rehearsal
    </Badge>
  );
}
