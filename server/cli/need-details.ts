// All that the owner must read to decide a need. Nothing here is cut short.

import { describeAccess } from "../core/model/access-text";
import { type Call, describeAction } from "../core/model/call";
import type { Reason } from "../core/model/ending";
import { describeCovers } from "../core/model/grant";
import type { Need } from "../core/model/need";
import { findingText } from "../core/proof/finding-text";

type Line = string | null | undefined | false;

export function detailsOf(need: Need): string[] {
  return linesOf(need).flatMap((line) => (line ? line.trimEnd().split("\n") : []));
}

export function reasonLine({ code, detail }: Reason): string {
  return `${code}: ${detail}`;
}

function linesOf(need: Need): Line[] {
  switch (need.kind) {
    case "approval":
      return [...callLines(need.call), need.call.said && `Just before it, the agent said:\n${quoted(need.call.said)}`];
    case "message":
    case "unanswered": {
      const { context, ask, blocker, evidence } = need.message;
      return [quoted(context), ask && `Asks: ${ask}`, blocker && `Blocked: ${blocker}`, ...evidence.map(quoted)];
    }
    case "trouble":
      return [need.trouble.cause, quoted(need.trouble.output), need.trouble.fix];
    case "looping":
      return [quoted(need.label)];
    case "interview":
      return need.questions.flatMap(({ question, why, suggested }, index) => [
        `${index + 1}. ${question}`,
        `   Why: ${why}`,
        ...suggested.map((answer, rank) => `   - ${answer}${rank === 0 ? " (recommended)" : ""}`),
      ]);
    case "goal":
      return [quoted(need.brief.text)];
    case "plan": {
      const { markdown, challenge } = need.plan;
      const remarks = challenge ? [...challenge.blocking, ...challenge.notes] : [];
      return [
        quoted(markdown),
        challenge && `${challenge.seat} gave ${challenge.result}: ${challenge.summary}`,
        ...remarks.map((remark) => `- ${remark}`),
      ];
    }
    case "task":
      return [need.detail, quoted(need.task.context), ...need.task.expected.map((line) => `Expected: ${line}`)];
    case "setup":
      return [quoted(need.check.command), need.check.note];
    case "proposal": {
      const { folder, setup, checks } = need.proposes;
      return [
        folder && `In ${folder}`,
        setup && `Set-up:\n${quoted(setup)}`,
        ...checks.map(({ name, command }) => `${name}:\n${quoted(command)}`),
      ];
    }
    case "weakened":
      return need.findings.map(findingText);
    case "old-failures":
      return [
        "The work breaks no test. These fail on the base too, and still do:",
        ...need.checks.flatMap(({ check, tests }) => tests.map((test) => `${check}: ${test}`)),
        quoted(need.summary),
      ];
    case "exam":
      return [need.detail, quoted(need.summary)];
    case "dispute":
      return [
        quoted(need.dispute.reason),
        ...need.earlier.map((ruling) => `Before:\n${quoted(ruling)}`),
        ...need.files.map(({ path, added }) => `${path}:\n${quoted(added)}`),
      ];
    case "rounds":
    case "unproven":
      return need.reasons.map(reasonLine);
    case "finished":
      return need.answer
        ? [quoted(need.answer)]
        : [
            quoted(need.explanation ?? ""),
            ...need.reasons.map(reasonLine),
            ...(need.leftBehind?.reasons ?? []).map(({ detail }) => `Left by Land all: ${detail}`),
          ];
    case "forge":
      return [need.url, need.fault.error, need.fault.fix];
    case "forge-rounds":
      return [need.url, ...need.titles.map((title) => `Waits: ${title}`)];
    case "stalled":
    case "limit":
      return [];
  }
}

function callLines({ action, judgement }: Call): Line[] {
  return [
    quoted(describeAction(action)),
    action.kind === "write" && quoted(action.content),
    action.kind === "write" && action.deletes?.map((path) => `Deletes ${path}`).join("\n"),
    ...[...new Set([judgement.reason, ...judgement.findings.map(({ reason }) => reason)])].map((why) => `Why: ${why}`),
    action.kind === "shell" && `If approved: ${describeAccess(judgement.access)}`,
    judgement.offer && `--pattern covers: ${describeCovers(judgement.offer)}`,
  ];
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it spells out
const UNSEEN = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Control characters are spelt out: removing an escape sequence would hide the part of a command inside it. */
function quoted(text: string): string {
  const seen = text.replace(UNSEEN, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`).trimEnd();
  return seen === "" ? "" : `│ ${seen.replaceAll("\n", "\n│ ")}`;
}
