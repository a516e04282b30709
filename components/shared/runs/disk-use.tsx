// What a run takes on the disk.

import type { DiskUse } from "@/server/core/api/views";
import { formatBytes } from "@/server/core/text";

export function DiskFigure({ use }: { use: DiskUse[string] | undefined }) {
  if (!use) return null;
  const freed = use.work > 0 ? `Landing or archiving frees ${formatBytes(use.work)}. ` : "";
  return (
    <span title={`${freed}The report and conversations take ${formatBytes(use.kept)}.`}>
      {formatBytes(use.work + use.kept)}
    </span>
  );
}
