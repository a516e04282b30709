// Marks that qualify everything else that a run shows.
import { Drama, ShieldOff } from "lucide-react";
import { useId } from "react";
import { Button } from "../ui/button";
import { Badge } from "../ui/tone";

export function RehearsalMark() {
  return (
    <Badge tone="busy" title="A script plays in place of the model. The agents, the gate and the checks are real.">
      <Drama aria-hidden /> Rehearsal
    </Badge>
  );
}

export function SandboxMark() {
  const id = useId();
  return (
    <>
      <Button small look="quiet" popoverTarget={id}>
        <ShieldOff aria-hidden /> No sandbox
      </Button>
      <p id={id} popover="auto" className="card mx-auto mt-28 max-w-sm p-4 text-ink text-sm shadow-xl">
        The agents' commands, the set-up and the checks run with your own rights. The gate stops accidents and
        over-reach, but a command that it allows, such as your tests, runs code that an agent wrote.
      </p>
    </>
  );
}
