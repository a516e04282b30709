// `muster morning`: what has happened since the owner last looked.
import type { Digest, MorningView } from "../core/api/morning";
import { describeMorning, describeSize, HEADINGS } from "../core/api/morning-text";
import { headline, plain, plural } from "../core/text";
import { formatAmount } from "../core/workflow/budget";
import { needLine } from "./choose";
import { withServer } from "./own-server";

export type MorningFlags = { json?: boolean; hours?: number; send?: boolean; daily?: string | false };

export function morning({ json, hours, send, daily }: MorningFlags): Promise<void> {
  return withServer(async (server) => {
    if (daily !== undefined) {
      const digest = daily
        ? { time: daily.padStart(5, "0"), timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone }
        : null;
      await server.call("/api/settings/digest", { digest });
      const said = digest
        ? `The webhook in Settings gets the digest each day at ${digest.time} (${digest.timeZone}).`
        : "No daily digest is sent.";
      return console.log(json ? JSON.stringify({ digest }) : said);
    }
    if (send) {
      await server.call("/api/morning/send", {});
      return console.log(json ? "{}" : "The digest is sent.");
    }
    const since =
      hours === undefined ? "" : `?since=${new Date(Math.max(0, Date.now() - hours * 3_600_000)).toISOString()}`;
    const view = await server.call<MorningView>(`/api/morning${since}`);
    // A script that asks for JSON is not the owner looking.
    if (!json) await server.call("/api/morning/look", {});
    console.log(json ? JSON.stringify(view) : plain(describe(view)));
  });
}

function describe(view: MorningView): string {
  const sections = Object.entries(HEADINGS).flatMap(([standing, heading]) => {
    const runs = view.runs.filter((run) => run.standing === standing);
    return runs.length > 0 ? ["", heading, ...runs.flatMap(runLines)] : [];
  });
  const refused = view.refused.flatMap(({ id, goal, detail }) => [
    `  ${headline(goal)}`,
    `    ${detail}`,
    `    To try again: muster queue retry ${id}`,
  ]);
  return [
    `Since ${new Date(view.since).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })}: ${describeMorning(view)}.`,
    ...(refused.length > 0 ? ["", "Could not start", ...refused] : []),
    ...sections,
    "",
    ...(view.more > 0 ? [`\`muster status\` has ${plural(view.more, "more run")}.`] : []),
    ...(view.runs.some(({ standing }) => standing === "decide")
      ? ["To see what you can do about one: muster status RUN"]
      : []),
    ...(view.runs.some(({ standing }) => standing === "ready")
      ? ["To land all that are ready: muster land --all"]
      : []),
  ]
    .join("\n")
    .trimEnd();
}

function runLines(run: Digest): string[] {
  const figures = [
    run.size && describeSize(run.size),
    ...run.proof.map(({ text }) => text),
    run.cost !== null && formatAmount("cost", run.cost),
  ];
  const open = run.needs.flatMap((need) =>
    need.kind === "finished"
      ? (need.leftBehind?.reasons.map(({ detail }) => detail) ?? [])
      : `Needs you: ${needLine(need)}`,
  );
  const lines = [
    run.sentence,
    figures.filter(Boolean).join(" · "),
    (run.standing === "going" || run.standing === "settled") && run.line,
    run.pullRequest,
    ...open,
    ...run.reasons.map(({ detail }) => `Does not ship: ${detail}`),
    ...run.notable.map((line) => `Worth a look: ${line}`),
    ...run.meanwhile.map((line) => `Meanwhile: ${line}`),
  ];
  return [
    `  ${run.id}  ${headline(run.goal, 70)}`,
    ...lines.flatMap((line) => (line ? `    ${headline(line, 300)}` : [])),
  ];
}
