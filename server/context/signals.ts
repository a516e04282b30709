// Signals about calls, claims, limits and crashes.

import { type Call, describeAction } from "../core/model/call";
import type { Claim, Verdict } from "../core/model/evidence";
import type { OwedWork, Run } from "../core/model/run";
import { headline, short } from "../core/text";
import { attemptOfClaim } from "../core/workflow/attempts";
import { roundsUsed } from "../core/workflow/rework";
import { type NetworkLimit, networkRefused } from "./shell-signals";
import { NO_DISGUISE, signal, stepsAfterDenial } from "./signal";
import { branch, leaf } from "./xml";

export function callRefused({ state, decider, judgement, note }: Call): string {
  if (state === "withdrawn")
    return signal("call-withdrawn", "The call was withdrawn before the owner decided.", [
      "Make it again if you still need it.",
    ]);
  if (decider === "owner") {
    const steps = stepsAfterDenial(
      note && `Follow the owner's note: ${note}`,
      "Go on without it, or ask the owner with `send`.",
    );
    return signal("call-denied", `The owner denied this call. ${judgement.reason}`, steps);
  }
  const unattended = decider === "unattended" ? " That needs the owner's approval, and this run is unattended." : "";
  return signal("call-refused", `${judgement.reason}${unattended}`, [...judgement.fix, NO_DISGUISE]);
}

/** Empty if the owner gave no note. */
export function approvedWithNote({ action, note }: Call): string {
  if (!note) return "";
  const cause = `The owner approved this call, with a note: ${headline(describeAction(action))}`;
  return signal("call-approved", cause, [`Follow the owner's note: ${note}`]);
}

type Limit = "seconds" | "memory" | "processes" | "output";

/** `ports` are the variables that hold its services' ports, and `isReadOnly` is about its worktree. */
type Confinement = {
  forAgent: boolean;
  sandboxed: boolean;
  network: NetworkLimit | null;
  ports: string[];
  isReadOnly: boolean;
};

/** What the launcher prints under a command that broke a limit, or that the sandbox refused a write or a connection. */
export function launcherNotices(
  limits: Record<Limit, number>,
  { forAgent, sandboxed, network, ports, isReadOnly }: Confinement,
): Record<Limit | "blocked" | "offline", string> {
  const ended = (what: string, step: string, key: string): string =>
    forAgent
      ? signal("limit-reached", `The command was ended because it ${what}.`, [step])
      : `[Muster: ended because it ${what}; see policy.sandbox.${key}]`;
  const refused = isReadOnly
    ? "Your mode may not change the work, so the sandbox lets this command write only to $TMPDIR, and it tried to write elsewhere."
    : "The sandbox lets a command write only to its worktree and $TMPDIR, and it tried to write elsewhere.";
  const steps = [
    isReadOnly
      ? 'To run it on a copy that you may change, start it with `cd "$(throwaway head)" &&`.'
      : "If you can, make it write inside the worktree or $TMPDIR.",
    "If it must write there, run it again as `MUSTER_WRITE=/that/folder COMMAND`, which asks the owner.",
  ];
  return {
    seconds: timedOut(limits.seconds),
    memory: ended(`used more than ${limits.memory} MB of memory`, "Run less at once, or look for a leak.", "memory"),
    processes: ended(`had more than ${limits.processes} processes`, "Start fewer at once.", "processes"),
    output: ended(
      `printed more than ${limits.output} MB`,
      "Make it print less, and look for an endless loop.",
      "output",
    ),
    offline: sandboxed && network ? networkRefused(network, forAgent, ports) : "",
    blocked: !sandboxed
      ? ""
      : forAgent
        ? signal("sandbox-refused", refused, steps)
        : `[Muster: ${refused} The owner can allow that with policy.sandbox.writable]`,
  };
}

export function outputCut(file: string): string {
  return signal("output-cut", "The output is too long for you to be shown all of it.", [
    `All of it is in ${file}. Search that file, or read a part of it, rather than running the command again.`,
  ]);
}

export function timedOut(seconds: number): string {
  return signal(
    "call-timed-out",
    `The call was ended after ${seconds} s, which is the project's limit for this tool.`,
    [
      "Make sure that it ends by itself: no watch mode, prompt or server in the foreground.",
      "Do a smaller part of the work in one call.",
    ],
  );
}

export function claimStands(claim: Claim): string {
  return signal(
    "claim-stands",
    `The checks on ${short(claim.commit)} are met after all: a failure was flaky, or the owner has excused it.`,
    ["Stop reworking it for that failure, and end your turn. Claim again only if you have found a real fault."],
  );
}

export function verdictFailed(run: Run, claim: Claim, verdicts: Verdict[]): string {
  const details = verdicts.map(({ seat, result, summary, blocking, notes }) =>
    branch("verdict", { from: seat, result }, [
      leaf("summary", summary),
      ...blocking.map((issue) => leaf("blocking", issue)),
      ...notes.map((note) => leaf("note", note)),
    ]),
  );
  const steps = [
    "Confirm each blocking issue yourself, then fix it, with a test where one fits.",
    "If you are sure that one is mistaken, say why in your next claim, with evidence.",
    claimAgain(run, claim),
  ];
  return signal(
    "claim-returned",
    `The checks passed on ${short(claim.commit)}, but the review did not.`,
    steps,
    details,
  );
}

export function ownerReturned(claim: Claim, note: string | undefined, reasons: string[]): string {
  const details = [leaf("note", note, { from: "owner" }), ...reasons.map((reason) => leaf("reason", reason))];
  const steps = [
    "Put right what is named above; the owner's note comes first.",
    "Run the checks, then call `claim` again.",
  ];
  return signal("claim-returned", `The owner sent ${short(claim.commit)} back to you.`, steps, details);
}

export function reminder(run: Run, debt: OwedWork): string {
  if (debt === "goal" || debt === "plan" || debt === "handover") {
    const tool = debt === "goal" ? "`interview` or `goal`" : `\`${debt}\``;
    return signal(`${debt}-missing`, `Your turn ended, and the run waits for your ${debt}.`, [
      `Call ${tool}. Text in your reply reaches nobody.`,
    ]);
  }
  if (debt === "verdict") {
    return signal("verdict-missing", "Your turn ended without a verdict, and the run waits for one.", [
      "Finish the review, then call the `verdict` tool, with a ruling on each finding that needs one. Text in your reply is not a verdict.",
      "If you could not establish that the goal is met, give FAIL and say what is missing.",
    ]);
  }
  return signal(
    "claim-missing",
    "Your turn ended, but your task is not claimed. Nobody checks or reviews work until it is.",
    [
      "If the work is done, call the `claim` tool. Text in your reply is not a claim.",
      "If it is not, go on with it now.",
      run.unattended
        ? "Nobody can answer questions in this run: choose the most reasonable reading, and say so in your claim."
        : "If you cannot go on, `send` the owner a blocker.",
    ],
  );
}

export function limitNear(cause: string): string {
  return signal("limit-near", cause, [
    "Finish what matters most first; at the limit you are paused.",
    "If your work is already handed in, end your turn.",
  ]);
}

export function limitReached(): string {
  return signal("limit-reached", "The run has reached a limit, and nobody is there to raise it.", ["End your turn."]);
}

export function resumed(): string {
  return signal("resumed", "You were stopped, and the owner has asked you to go on.", [
    "Look at the state of your worktree; your last call may not have finished.",
    "Go on with your work from there.",
  ]);
}

export function restarted(): string {
  return signal("resumed", "Your program died, and Muster has started it again.", [
    "Look at the state of your worktree; your last call may not have finished.",
    "Go on with your work from there.",
  ]);
}

export function worktreeLost(): string {
  return signal(
    "worktree-replaced",
    "Your worktree was deleted from outside. Muster has made it again, from your last commit or claim.",
    [
      "See with `git log` what is there, and make again the edits that you had not committed.",
      "Go on with your work. If it is already handed in, end your turn.",
    ],
  );
}

export function claimAgain(run: Run, claim: Claim): string {
  return `Run the checks, then call \`claim\` again. This is round ${roundsUsed(attemptOfClaim(run, claim)) + 1} of ${run.team.limits.rounds}.`;
}

const FAILURE_LINE =
  /^\s*(not ok\b|FAIL|ERROR\b|E {2,}|[✖✗×●]|--- FAIL|\d+\) )|\b(\w*Error|error(\[\w+\]| TS\d+)?):|panicked at/;
const EXCERPT = { whole: 4000, failures: 4500, end: 1500, linesAfter: 10 };

/** The first failures and the summary at the end: in a long output, the failures are seldom near the end. */
export function excerpt(output: string): string {
  if (output.length <= EXCERPT.whole) return output.trim();
  const kept: string[] = [];
  let until = -1;
  for (const [index, line] of output.slice(0, -EXCERPT.end).split("\n").entries()) {
    if (FAILURE_LINE.test(line.slice(0, 300))) until = index + EXCERPT.linesAfter;
    if (index <= until) kept.push(line.slice(0, 300));
    else if (kept.at(-1) !== "[…]") kept.push("[…]");
  }
  return `${kept.join("\n").slice(0, EXCERPT.failures)}\n[…]\n${output.slice(-EXCERPT.end).trim()}`;
}
