// What is wrong with a field, as a sentence.
import type { z } from "zod";
import { plural } from "./text";

/** Fields whose keys do not read as words. */
const NAMES: Record<string, string> = {
  timeoutSeconds: "timeout",
  afterSeconds: "delay",
  repo: "repository",
  authorize: "pre-approval",
  pr: "pull request",
  budget: "limits",
};

/** As "the timeout of check 2". */
function nameOf(path: PropertyKey[]): string {
  const parts = path.flatMap((key, index) => {
    if (typeof key === "number") return [];
    const words = NAMES[String(key)] ?? String(key).replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const next = path[index + 1];
    return typeof next === "number" ? `${words.replace(/s$/, "")} ${next + 1}` : `the ${words}`;
  });
  return parts.reverse().join(" of ") || "the request";
}

const KINDS: Record<string, string> = {
  string: "text",
  int: "a whole number",
  array: "a list",
  boolean: "true or false",
  object: "an object",
};

function demandOf(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_type")
    return issue.message.endsWith("received undefined")
      ? "is missing"
      : `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}`;
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code !== "too_small" && issue.code !== "too_big") return "is not valid";
  const [bound, limit] =
    issue.code === "too_small" ? ["at least", Number(issue.minimum)] : ["at most", Number(issue.maximum)];
  if (issue.origin === "string" || issue.origin === "array")
    return issue.code === "too_small" && limit === 1
      ? "cannot be empty"
      : `must have ${bound} ${plural(limit, issue.origin === "array" ? "item" : "character")}`;
  return `must be ${issue.inclusive ? bound : issue.code === "too_small" ? "more than" : "less than"} ${limit}`;
}

/** A schema's own message starts in lower case, and zod's do not. */
export function describeIssue(issue: z.core.$ZodIssue): string {
  const isOwn = !/^(Too |Invalid|Unrecognized)/.test(issue.message);
  const sentence = isOwn ? `${nameOf(issue.path)}: ${issue.message}` : `${nameOf(issue.path)} ${demandOf(issue)}`;
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1).replace(/\.$/, "")}.`;
}
