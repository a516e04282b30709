// The ignored files that a clean checkout would lack, to tick.
import type { LaunchPreview } from "@/server/core/api/views";
import { Exact, Ticked } from "../ui/text";
import { TickBox } from "../ui/tick-box";

type Props = { preview: LaunchPreview; copy: string[]; onChange: (copy: string[]) => void };

export function CopyFields({ preview: { project, likelyCopies }, copy, onChange }: Props) {
  const paths = [...new Set([...project.copy, ...likelyCopies, ...copy])];
  if (paths.length === 0) return null;
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="font-medium">Ignored files to copy</legend>
      <p className="text-muted text-xs">
        <Ticked text="Ticked files are copied from your checkout for the agents' commands and the checks. They are never committed, and their values are masked. Your choice is remembered, unless `.muster/muster.yaml` has its own list." />
      </p>
      <div className="flex flex-wrap gap-x-5 gap-y-1.5 text-xs">
        {paths.map((path) => (
          <TickBox key={path} value={path} picked={copy} onChange={onChange}>
            <code>
              <Exact text={path} />
            </code>
          </TickBox>
        ))}
      </div>
    </fieldset>
  );
}
