// What an agent is told about its context: a layer that has changed, a golden rule that it breaks, and what a compaction took.
import type { GoldenBreach } from "../core/model/context";
import type { Run, Seat } from "../core/model/run";
import { owes, queuedFor } from "../core/workflow/work";
import { kickoff, reviewBrief } from "./briefs";
import { signal } from "./signal";
import { branch, leaf } from "./xml";

export function layerNews(texts: string[]): string {
  return texts.some(Boolean) ? branch("context", { from: "Muster" }, texts) : "";
}

export function rulesBroken(run: Run, breaches: GoldenBreach[], when: "working" | "claiming"): string {
  const blocks = breaches.some(({ severity }) => severity === "error");
  const details = breaches.map(({ rule, severity, detail }) =>
    leaf("breach", detail, { rule, severity, why: run.project.golden.find(({ name }) => name === rule)?.why }),
  );
  if (when === "claiming" && blocks)
    return signal(
      "claim-refused",
      "Your work breaks a golden rule of the project, so it was not claimed.",
      [
        "Put each error right, then call `claim` again.",
        "If the goal cannot be met within the rule, send the owner a blocker.",
      ],
      details,
    );
  const step =
    when === "claiming"
      ? "The claim stands, and its reviewer sees these warnings."
      : `Put this right${blocks ? ": an error will block your claim" : ", or say in your claim why not"}.`;
  return signal("golden-rule", "Your work breaks a golden rule of the project.", [step], details);
}

/** `layers` are those that only the conversation held. */
export function afterCompaction(run: Run, seat: Seat, layers: string): string {
  const cause = "Your conversation was shortened. Your goal, your task and what is open follow again, in full.";
  return [
    signal("compacted", cause, ["Where they differ from the summary, they hold."]),
    ...restated(run, seat, layers),
  ].join("\n\n");
}

/** Its goal and task, and the review or the returned claim that it is working on. */
export function restated(run: Run, seat: Seat, layers: string): string[] {
  const debt = owes(run, seat);
  const isOnItsWay = queuedFor(run, seat).some(({ kind }) => kind === "review");
  const review = debt === "verdict" && !isOnItsWay && run.claims.find(({ id }) => id === seat.review);
  const returned = run.deliveries.findLast(
    (d) =>
      d.seat === seat.id && d.kind === "signal" && d.state === "delivered" && d.text.includes('event="claim-returned"'),
  );
  const next = debt
    ? `Go on from where you were. The run waits for your ${debt}.`
    : "Answer what you owe, if anything; otherwise end your turn.";
  return [
    kickoff(run, seat, layers, next),
    ...(review ? [reviewBrief(run, seat, review)] : []),
    ...(debt === "claim" && returned ? [returned.text] : []),
  ];
}
