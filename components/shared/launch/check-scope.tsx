// Where a check runs, what it covers, and whether it runs alone. Draws nothing for a check with none of these.

import { Ticked } from "@/components/ui/text";
import { Badge } from "@/components/ui/tone";
import type { CheckSpec } from "@/server/core/model/project";

export function CheckScope({ spec: { folder, paths, exclusive } }: { spec: CheckSpec }) {
  const text = [
    folder !== null && (folder ? `Runs in \`${folder}\`.` : "Runs in the repository's root."),
    paths.length > 0 && `Needed only for changes to ${paths.map((path) => `\`${path}\``).join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
  if (!text && !exclusive) return null;
  return (
    <p className="wrap-anywhere flex items-baseline gap-2 text-muted text-xs">
      {exclusive && <Badge title="It never runs beside another check, of any run.">Exclusive</Badge>}
      <span>
        <Ticked exact text={text} />
      </span>
    </p>
  );
}
