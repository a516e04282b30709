// Compacts Pi's conversation early, if the project asks for that, and restores what matters after any compaction.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { SeatConnection } from "../../bridge/connection";

/** Gives the function that tells whether a turn has been broken off for a compaction, and will go on after it. */
export function tendCompaction(pi: ExtensionAPI, muster: SeatConnection, compactAt: number | undefined): () => boolean {
  let isBrokenOff = false;
  /** A conversation that a compaction leaves above the level must grow by a tenth of its window before the next. */
  let floor: number | null = 0;

  // Pi itself compacts only between turns, however long one is.
  pi.on("turn_end", ({ toolResults }, context) => {
    const percent = context.getContextUsage()?.percent;
    if (!compactAt || typeof percent !== "number" || isBrokenOff) return;
    floor ??= percent + 10;
    if (toolResults.length === 0 || percent < Math.max(compactAt, floor)) return;
    isBrokenOff = true;
    const goOn = (): void => {
      [isBrokenOff, floor] = [false, null];
      pi.sendMessage(
        { customType: "muster-resume", content: "Go on with your work.", display: true },
        { triggerTurn: true },
      );
    };
    context.compact({ onComplete: goOn, onError: goOn });
  });

  pi.on("session_compact", async () => {
    pi.sendMessage({ customType: "muster-restored", content: await muster.compacted(), display: false });
  });
  return () => isBrokenOff;
}
