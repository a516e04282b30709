// What `approve`, `deny` and `answer` do to each kind of need. `status` prints the same table that they act on.

import type { DecisionInput } from "../core/api/inputs";
import { Problem } from "../core/errors";
import { MORE_ROUNDS } from "../core/model/forge";
import { isForTheTeam } from "../core/model/left-behind";
import type { Need } from "../core/model/need";
import type { Question } from "../core/model/task";
import { plural } from "../core/text";
import { handleOf } from "./choose";
import { tokenIn } from "./pull-request";

const VERBS = ["approve", "deny", "answer"] as const;
export type Verb = (typeof VERBS)[number];

export type DecisionFlags = {
  note?: string;
  words?: string[];
  remember?: boolean;
  pattern?: boolean;
  thisRun?: boolean;
};

/** `request` gives a route under the need's run, and its body. */
type Choice = { args?: string; does: string; request(said: DecisionFlags): [path: string, body: object] };

const NOTE = "[--note TEXT]";
const part = encodeURIComponent;
const textOf = ({ words = [] }: DecisionFlags): string => words.join(" ");

export function choicesFor(need: Need): Partial<Record<Verb, Choice>> {
  switch (need.kind) {
    case "approval": {
      const path = `calls/${part(need.call.id)}/decision`;
      const allow = ({ remember, pattern, thisRun, note }: DecisionFlags): DecisionInput =>
        remember
          ? { decision: "remember", pattern, scope: thisRun ? "run" : "project", note }
          : { decision: "once", note };
      const args = `[--remember${need.call.judgement.offer ? " [--pattern]" : ""} [--this-run]] ${NOTE}`;
      return {
        approve: { args, does: "allow the call", request: (said) => [path, allow(said)] },
        deny: { args: NOTE, does: "refuse the call", request: ({ note }) => [path, { decision: "deny", note }] },
      };
    }
    case "message": {
      const answer = writeTo(need.message.from, need.message.id);
      const closes = "close this blocker; the work stays as it is unless you follow the run up";
      return { answer: need.ended ? { ...answer, does: closes } : answer };
    }
    case "unanswered":
      return { answer: writeTo(need.message.from, need.message.id) };
    case "looping":
      return { answer: writeTo(need.seat) };
    case "trouble":
      return need.trouble.kind === "dialog" ? {} : { approve: retry(need.seat) };
    case "stalled":
      return { approve: retry(need.seat), answer: writeTo(need.seat) };
    case "interview": {
      const args = need.questions.map((_, index) => `"ANSWER ${index + 1}"`).join(" ");
      const request: Choice["request"] = (said) => ["answers", { answers: answersTo(need.questions, said) }];
      return { answer: { args, does: "answer the planner", request } };
    }
    case "goal":
      return { approve: fixed("confirm the goal", "goal/confirm", { text: need.brief.text }), deny: REVISE };
    case "plan":
      return { approve: fixed("start the work", "plan/approve", { plan: need.plan.id }), deny: REVISE };
    case "task": {
      const path = `tasks/${part(need.task.id)}`;
      const deny = fixed("drop the task", `${path}/drop`);
      const decide: Choice["request"] = (said) => [`${path}/decision`, { answer: textOf(said) }];
      if (need.why === "decision") return { answer: { args: "TEXT", does: "decide it", request: decide }, deny };
      const again: Choice["request"] = ({ note }) => [`${path}/retry`, { note }];
      return { approve: { args: NOTE, does: "try the task again", request: again }, deny };
    }
    case "setup":
      return { approve: fixed("run it again", `checks/${part(need.check.id)}/rerun`) };
    case "proposal":
    case "weakened": {
      const path = need.kind === "proposal" ? "proposal/accept" : "accept";
      const approve = fixed("accept these checks", path, { commit: need.commit });
      const hasEnded = need.kind === "weakened" && need.ended;
      return hasEnded ? { approve } : { approve, deny: rework("send the work back", need.commit) };
    }
    case "old-failures": {
      const checks = need.checks.map(({ check, tests, excused }) => ({ check, tests: [...excused, ...tests] }));
      const approve = fixed("let these tests go on failing", "excuses", { checks });
      return need.ended ? { approve } : { approve, deny: rework("have the team mend them", need.commit) };
    }
    case "exam":
      return {
        approve: fixed("go on without acceptance tests", "exam", { decision: "waive" }),
        deny: noted(`send it back to ${need.examiner}`, "exam", { decision: "send-back" }),
      };
    case "dispute":
      return {
        approve: noted("side with the builder", "dispute", { claim: need.claim, sidesWith: "builder" }),
        deny: noted("side with the test", "dispute", { claim: need.claim, sidesWith: "test" }),
      };
    case "rounds":
      return { approve: rework("allow another round", need.commit), deny: fixed("stop the run", "stop") };
    case "forge": {
      const { variable } = need.fault;
      const does = variable ? `try again, with the ${variable} of this shell` : "try again";
      return {
        approve: { does, request: () => ["pull-request/look", { token: tokenIn(variable) }] },
        deny: unfollow(need.url),
      };
    }
    case "forge-rounds": {
      const more = { rounds: need.rounds + MORE_ROUNDS };
      return {
        approve: fixed(`allow ${MORE_ROUNDS} more rounds`, "pull-request/follow", more),
        deny: unfollow(need.url),
      };
    }
    case "limit":
    case "unproven":
    case "finished":
      return {};
  }
}

/** Every command that settles the need, ready to type. */
export function commandsFor(need: Need): { command: string; does: string }[] {
  const choices = choicesFor(need);
  const direct = VERBS.flatMap((verb): [string, string][] => {
    const choice = choices[verb];
    return choice ? [[`${verb} ${handleOf(need)} ${choice.args ?? ""}`.trim(), choice.does]] : [];
  });
  return [...direct, ...otherCommands(need)].map(([command, does]) => ({ command: `muster ${command}`, does }));
}

function otherCommands(need: Need): [string, string][] {
  const run = need.runId;
  const stop: [string, string] = [`stop ${run}`, "stop the run"];
  if ("seat" in need) return [[`attach ${run} ${need.seat}`, "go to its terminal"]];
  if (need.kind === "limit") return [[`open ${run}`, "raise the limit"], stop];
  const override: [string, string] = [`override ${run} --reason TEXT`, "let the work ship as it is"];
  if (need.kind === "unproven") return [override, [`message ${run} TEXT`, "write to the team"], stop];
  if (need.kind === "rounds") return [override];
  if (need.kind === "old-failures") return [[`excuse ${run} TEST...`, "excuse only some"]];
  if (need.kind !== "finished") return [];
  const archive: [string, string] = [`archive ${run}`, "put the run away"];
  const followUp: [string, string] = [`follow-up ${run} TEXT`, "give the team more to do"];
  if (need.outcome === "answered") return [archive];
  if (need.explanation) return [followUp, archive];
  if (isForTheTeam(need.leftBehind?.reasons ?? [])) return [[`update ${run}`, "send it back to its team"], archive];
  return need.outcome === "ship" ? [[`land ${run}`, "land the work"], archive] : [followUp, override, archive];
}

const REVISE: Choice = {
  args: "--note TEXT",
  does: "send it back to the planner",
  request({ note }) {
    if (note?.trim()) return ["revise", { note }];
    throw new Problem("The planner needs to know what should change.", "Say it with --note.");
  },
};

function fixed(does: string, path: string, body: object = {}): Choice {
  return { does, request: () => [path, body] };
}

function noted(does: string, path: string, body: object): Choice {
  return { args: NOTE, does, request: ({ note }) => [path, { ...body, note }] };
}

function unfollow(url: string | null): Choice {
  return fixed(url ? "stop following the pull request" : "open no pull request", "pull-request/follow", {
    follow: false,
  });
}

function retry(seat: string): Choice {
  return fixed(`have ${seat} go on`, `seats/${part(seat)}/retry`);
}

function rework(does: string, commit: string): Choice {
  return noted(does, "rework", { commit });
}

function writeTo(to: string, replyTo?: string): Choice {
  return {
    args: "TEXT",
    does: `write to ${to}`,
    request: (said) => ["messages", { to, replyTo, context: textOf(said) }],
  };
}

function answersTo(questions: Question[], said: DecisionFlags): Record<string, string | undefined> {
  const answers = questions.length === 1 ? [textOf(said)] : (said.words ?? []);
  if (answers.length === questions.length) return Object.fromEntries(questions.map(({ id }, at) => [id, answers[at]]));
  throw new Problem(
    `There are ${plural(questions.length, "question")}, and you gave ${plural(answers.length, "answer")}.`,
    "Give one answer for each, in order, each in quotes.",
  );
}
