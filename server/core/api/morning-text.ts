// The morning in words, for the page, the command line and the webhook.
import { plural } from "../text";
import { formatAmount } from "../workflow/budget";
import type { MorningView, Size, Standing } from "./morning";

export const HEADINGS: Record<Standing, string> = {
  decide: "Needs a decision",
  ready: "Ready to land",
  going: "Still going",
  settled: "Settled",
};

export function describeSize({ files, added, removed }: Size): string {
  return `${plural(files, "file")}, +${added} −${removed}`;
}

/** As "2 need a decision, 6 ready to land; $4.10". */
export function describeMorning({ runs, refused, moreRefused = 0, waiting }: MorningView): string {
  const count = (standing: Standing): number => runs.filter((run) => run.standing === standing).length;
  const parts: [number, string][] = [
    [count("decide"), count("decide") === 1 ? "needs a decision" : "need a decision"],
    [refused.length + moreRefused, "could not start"],
    [count("ready"), "ready to land"],
    [count("going"), "still going"],
    [count("settled"), "settled"],
    [waiting, "still in the queue"],
  ];
  const paid = runs.filter(({ rehearsal }) => !rehearsal);
  const cost = paid.reduce((sum, run) => sum + (run.cost ?? 0), 0);
  const about = paid.some((run) => run.cost === null) ? "at least " : paid.some((run) => run.estimated) ? "about " : "";
  const said = parts.flatMap(([number, words]) => (number > 0 ? `${number} ${words}` : [])).join(", ");
  return said ? `${said}${cost > 0 ? `; ${about}${formatAmount("cost", cost)}` : ""}` : "nothing has happened";
}
