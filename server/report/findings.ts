// A claim's findings as Markdown, for the report and the pull request.

import type { WordedFinding } from "../core/model/finding";
import { expectationLines, rulingText, standingOf } from "../core/proof/finding-text";
import { fenced, inline } from "./markdown";

export function findingBlocks(findings: WordedFinding[]): string[] {
  return findings.map((finding) => {
    const { path, line, detail } = finding;
    const lines = expectationLines(finding);
    return [
      `**${inline(standingOf(finding))}**${path && line ? ` (${inline(`${path}:${line}`)})` : ""}: ${inline(detail)}`,
      lines.length > 0 && fenced(lines.join("\n"), "diff"),
      finding.ruling && `> ${inline(rulingText(finding))}`,
    ]
      .filter(Boolean)
      .join("\n\n");
  });
}
