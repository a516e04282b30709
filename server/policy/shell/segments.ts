// A shell word with its quoting taken off: what is left is exactly what decides its meaning.
import type { HereDoc, Word, WordPart } from "unbash";

export type Segment =
  | { type: "text" | "glob" | "braces"; value: string }
  | { type: "tilde" }
  | { type: "variable"; name: string; quoted: boolean }
  | { type: "expansion"; part: WordPart; quoted: boolean };

export function segmentsOf(word: Word): Segment[] {
  const parts = word.parts ?? [{ type: "Literal", text: word.text, value: word.value, pos: word.pos, end: word.end }];
  const isAssignment = /^\w+=/.test(word.text);
  return merged(
    parts.flatMap((part, index) => {
      if (part.type !== "Literal") return partSegments(part, false);
      return bareText(part.text, index === 0, isAssignment);
    }),
  );
}

export function hereDocSegments({ body, delimiter, operator }: HereDoc): Segment[] {
  const text = delimiter?.quoted ? body.text : body.text.replace(/\\\n|\\([$`\\])/g, "$1");
  const segments = merged(body.parts?.flatMap((part) => partSegments(part, true)) ?? [{ type: "text", value: text }]);
  if (operator === "<<") return segments;
  return segments.map((segment, index) =>
    segment.type === "text"
      ? { ...segment, value: segment.value.replace(index === 0 ? /(^|\n)\t+/g : /(\n)\t+/g, "$1") }
      : segment,
  );
}

function partSegments(part: WordPart, quoted: boolean): Segment[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ type: "text", value: part.value }];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.length > 0
        ? part.parts.flatMap((child) => partSegments(child, true))
        : [{ type: "text", value: "" }];
    case "SimpleExpansion":
      return [{ type: "variable", name: part.text.slice(1), quoted }];
    case "ParameterExpansion": {
      const isPlain = !part.prefix && !part.index && !part.operation;
      return [isPlain ? { type: "variable", name: part.parameter, quoted } : { type: "expansion", part, quoted }];
    }
    case "Glob":
    case "ExtendedGlob":
    case "BraceExpansion": {
      if (/[$`]|[<>]\(/.test(part.text)) return [{ type: "expansion", part, quoted }];
      return [{ type: part.type === "BraceExpansion" ? "braces" : "glob", value: part.text }];
    }
    default:
      return [{ type: "expansion", part, quoted }];
  }
}

/** Unquoted text, in which a backslash quotes, and `~`, `*` and `?` have their special meanings. */
function bareText(text: string, startsWord: boolean, isAssignment: boolean): Segment[] {
  return [...text.matchAll(/\\[\s\S]|[~*?]|[^\\~*?]+|\\/g)].flatMap(({ 0: token, index }): Segment[] => {
    if (token === "\\\n") return [];
    if (token === "*" || token === "?") return [{ type: "glob", value: token }];
    const expands = index === 0 ? startsWord : text[index - 1] === ":" || (isAssignment && text[index - 1] === "=");
    if (token === "~" && expands && (index === 0 || isAssignment)) return [{ type: "tilde" }];
    return [{ type: "text", value: token.length === 2 && token[0] === "\\" ? token.slice(1) : token }];
  });
}

export function merged(segments: Segment[]): Segment[] {
  const joined: Segment[] = [];
  for (const segment of segments) {
    const last = joined.at(-1);
    if (last?.type === "text" && segment.type === "text")
      joined[joined.length - 1] = { type: "text", value: last.value + segment.value };
    else joined.push(segment);
  }
  // Empty quotes count only where they keep a word that could otherwise vanish.
  const rest = joined.filter((segment) => segment.type !== "text" || segment.value !== "");
  return rest.every((segment) => "quoted" in segment && !segment.quoted) ? joined : rest;
}
