// `muster policy check` and `explain`: what the gate would say of a command. They run nothing, and need no server.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { readTerms } from "../config/project/project-file";
import { Problem } from "../core/errors";
import { describeAccess } from "../core/model/access-text";
import type { Judgement } from "../core/model/call";
import { describeCovers, type Grant } from "../core/model/grant";
import { loosenings, type Rules, withoutLoosenings } from "../core/model/rules";
import type { Mode } from "../core/model/team";
import { plain } from "../core/text";
import { readableText } from "../policy/effect-text";
import { judge, type Place } from "../policy/gate";
import { grantFor, rulesFingerprint } from "../policy/remember";
import { effectsOf } from "../policy/seat-effects";
import { placeIn } from "./workspace-place";

export type CheckFlags = { workspace: string; remember?: boolean; sandbox?: boolean };
export type ExplainFlags = { workspace: string; mode: Mode; json?: boolean; sandbox?: boolean };

export async function check({ workspace, remember, sandbox }: CheckFlags): Promise<void> {
  const { place, rules } = await termsIn(workspace, "implement", sandbox);
  const grants: Grant[] = [];
  let number = 0;
  let bad: Problem | undefined;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (!line.trim()) continue;
    const command = commandOf(line.trim());
    // A bad line still gets an answer, so that the lines after it keep their places.
    if (command === null)
      bad ??= new Problem(`Line ${number} of standard input has no command.`, 'Write each line as {"command": "..."}.');
    const judgement = judge({ kind: "shell", command: command ?? line }, place, { rules, grants });
    const refusal = command === null && {
      decision: "deny",
      risk: "critical",
      reason: `Line ${number} is not {"command": "..."}.`,
    };
    const { decision, risk, reason, fingerprint } = { ...judgement, ...refusal };
    if (remember && decision === "ask")
      grants.push(grantFor(judgement, "", true, { repo: place.repo, runId: null, minutes: null }));
    if (!process.stdout.write(`${JSON.stringify({ decision, risk, reason, fingerprint })}\n`))
      await once(process.stdout, "drain");
  }
  if (bad) throw bad;
}

function commandOf(line: string): string | null {
  try {
    const { command } = JSON.parse(line);
    return typeof command === "string" ? command : null;
  } catch {
    return null;
  }
}

export async function explain(command: string, { workspace, mode, json, sandbox }: ExplainFlags): Promise<void> {
  const { place, rules } = await termsIn(workspace, mode, sandbox);
  const action = { kind: "shell", command } as const;
  const judgement = judge(action, place, { rules });
  const effects = [...new Set(effectsOf(action, place).map(readableText))];
  console.log(json ? JSON.stringify({ ...judgement, effects }) : plain(describe(command, judgement, effects)));
}

function describe(command: string, judgement: Judgement, effects: string[]): string {
  const { decision, risk, reason, spans, findings, fix, offer, access, fingerprint } = judgement;
  const asks = decision === "ask";
  const sections: [string, string[]][] = [
    ["Effects", effects],
    ["Rules met", findings.map((finding) => `${finding.rule} (${finding.decision}): ${finding.reason}`)],
    ["The part that was stopped", spans.map(({ start, end }) => command.slice(start, end))],
    ["The agent is told to", fix],
    [
      asks ? "If approved" : "How it runs",
      asks || (decision === "allow" && (access.offline || access.parts)) ? [describeAccess(access)] : [],
    ],
    ["Remembering covers", asks ? [offer ? describeCovers(offer) : "this exact call"] : []],
    ["Fingerprint", [fingerprint]],
  ];
  const shown = sections.filter(([, lines]) => lines.length > 0);
  return [
    `${decision} (risk: ${risk}): ${reason}`,
    ...shown.map(([title, lines]) => [`${title}:`, ...lines].join("\n  ")),
  ].join("\n\n");
}

async function termsIn(workspace: string, mode: Mode, sandboxed = false): Promise<{ place: Place; rules: Rules }> {
  const bare = placeIn(workspace, mode, "Give the agent's folder with --workspace.");
  const { worktree, musterHome } = bare;
  const { policy: rules, ...project } = await readTerms(worktree);
  const sandbox = process.platform === "darwin" ? "seatbelt" : "bubblewrap";
  const place: Place = { ...bare, project, ...(sandboxed && { sandbox }) };
  if (loosenings(rules).length === 0) return { place, rules };
  const { peekAccepted } = await import("../store/peek");
  if (peekAccepted(musterHome, worktree, rulesFingerprint(rules))) return { place, rules };
  console.error("The project's rules that allow more are not applied until you accept them: muster policy accept");
  return { place, rules: withoutLoosenings(rules) };
}
