// A call's identity, for remembered approvals: the same for every spelling of it, and in every run's worktree.

import { resolve } from "node:path";
import { type Assignment, parse, type SyntaxNode } from "unbash";
import type { Action } from "../core/model/call";
import { sha256 } from "../system/hash";
import { type Place, startFolderOf } from "./place";
import { inTime, timeFor } from "./shell/deadline";
import { hereDocSegments, merged, type Segment, segmentsOf } from "./shell/segments";
import { MAX_LENGTH } from "./shell/walk";

/** Keys of the syntax tree that record where and how something was written, not what it means. */
const SPELLING = /^(pos|end|\w+(Pos|End)|text|source|shebang|errors)$/;

export function fingerprint(action: Action, place: Place): string {
  return sha256(canonical(action, place));
}

function canonical(action: Action, place: Place): string {
  const portable = placeholders(place);
  switch (action.kind) {
    case "shell":
      try {
        if (action.command.length > MAX_LENGTH) throw new Error("too long");
        const tree = inTime(
          () =>
            JSON.stringify(parse(action.command), (key, value: unknown) => {
              if (key === "errors" && Array.isArray(value) && value.length > 0) throw new Error("does not parse");
              if (SPELLING.test(key)) return undefined;
              return typeof value === "string" ? portable(value) : isNode(value) ? meaningOf(value) : value;
            }),
          timeFor(action.command),
        );
        return `shell ${tree}`;
      } catch {
        return `unparsed ${JSON.stringify(portable(action.command))}`;
      }
    case "read":
    case "write": {
      // `..` is left as it is: after a symlink, it does not undo the name before it.
      const isPlain = !action.path.startsWith("~") && !action.path.split("/").includes("..");
      const path = isPlain ? resolve(startFolderOf(place), action.path) : action.path;
      const rest = action.kind === "write" ? portable(action.content) : Boolean(action.recursive);
      return JSON.stringify([action.kind, portable(path), rest]);
    }
    case "team":
      return JSON.stringify([action.kind, action.tool]);
    case "connect":
      return JSON.stringify([action.kind, action.host]);
    case "other":
      return JSON.stringify([action.kind, action.tool, action.input], (_, value: unknown) => {
        if (typeof value === "string") return portable(value);
        if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
        return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
      });
  }
}

/** Every `%` of the text is doubled, so that no text can pass for a placeholder. */
function placeholders({ worktree, temp }: Place): (text: string) => string {
  const names = new Map([
    [resolve(worktree), "%worktree"],
    [resolve(temp), "%temp"],
  ]);
  const paths = [...names.keys()].sort((a, b) => b.length - a.length).map((path) => path.replace(/[^\w/]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\w.-])(?:${paths.join("|")})(?![\\w.-])|%`, "g");
  return (text) => text.replace(pattern, (match) => names.get(match) ?? "%%");
}

function isNode(value: unknown): value is SyntaxNode {
  return typeof value === "object" && value !== null && "type" in value && "pos" in value;
}

function meaningOf(node: SyntaxNode): unknown {
  switch (node.type) {
    case "Word":
      return segmentsOf(node);
    case "Assignment":
      return assignment(node);
    case "HereDoc":
      return ["<<", node.descriptor ?? null, hereDocSegments(node)];
    case "Redirect": {
      const usual = node.operator.startsWith("<") ? 0 : 1;
      const descriptor =
        node.descriptor?.type === "FileDescriptor" ? node.descriptor.value : (node.descriptor ?? usual);
      return [node.operator, descriptor, node.target];
    }
    case "TestBinary":
      // Quoting any part of a regular expression changes it.
      return node.operator === "=~" ? [node.left, "=~", node.right.text] : node;
    case "ArithmeticCommand":
      return ["((", node.expression ?? node.body];
    case "SimpleExpansion":
    case "Glob":
    case "ExtendedGlob":
    case "BraceExpansion":
      return [node.type, node.text];
    default:
      return node;
  }
}

/** A value is never split or matched against files, so quotes around it change nothing. */
function assignment({ name, append, index, value }: Assignment): unknown {
  if (index || value.type !== "Word") return ["=", name, append, index, value];
  const asQuoted = (segment: Segment): Segment => {
    if (segment.type === "glob") return { ...segment, type: "text" };
    return "quoted" in segment ? { ...segment, quoted: true } : segment;
  };
  const segments = merged([
    { type: "text", value: `${name}${append ? "+" : ""}=` },
    ...segmentsOf(value).map(asQuoted),
  ]);
  return /:~/.test(value.text) ? [segments, value.text] : segments;
}
