// Works out the arguments that a word becomes, as far as that can be known, and walks the commands inside it.
import {
  forEachChild,
  type ParameterExpansionPart,
  type ParameterReplaceOperation,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import { isKnown, SOME, UNKNOWN } from "../effect";
import { expandGlob } from "./glob";
import { type Segment, segmentsOf } from "./segments";
import { recordStart, type Shell, spend, type Walk } from "./state";

const SECRET_VARIABLE =
  /^(?!.*_(FILE|PATH|URL|DIR)$)([A-Z\d_]*_)?(API_?KEY|(ACCESS|PRIVATE|SECRET)_KEY|TOKEN|SECRET|PASSWORD)(_[A-Z\d_]*)?$/;
const HARMLESS_VARIABLE = /^([?$#]|RANDOM|SECONDS|LINENO|PORT|USER|UID)$/;

/** Starts the value of an array, so that any use of it but `${name[@]}` is unknown. */
const ARRAY = `${UNKNOWN}\0`;

export function arrayOf(items: string[]): string {
  return items.some((item) => /\s/.test(item)) ? UNKNOWN : ARRAY + items.join("\0");
}

function isWholeArray(part: WordPart): boolean {
  return part.type === "ParameterExpansion" && part.index?.text === "@" && !part.prefix && !part.operation;
}

export function expandsToSecret(name: string): boolean {
  return SECRET_VARIABLE.test(name);
}

/** The word as one piece of text, as in an assignment or a here-document. */
export function wordText(segments: Segment[], shell: Shell, walk: Walk): string {
  const text = segments.map((_, index) => valueAt(segments, index, shell, walk)).join("");
  spend(walk, text.length >> 10);
  return text;
}

/** The word after braces, variables, splitting and globs. */
export function argumentsOf(word: Word, shell: Shell, walk: Walk): string[] {
  return withoutBraces(segmentsOf(word), walk).flatMap((segments) => {
    let field = { text: "", isGlob: false, isKept: false };
    const fields = [field];
    for (const [index, segment] of segments.entries()) {
      const value = valueAt(segments, index, shell, walk);
      spend(walk, value.length >> 10);
      const isList =
        segment.type === "variable" ? segment.name === "@" : segment.type === "expansion" && isWholeArray(segment.part);
      const splits = "quoted" in segment && (!segment.quoted || isList);
      for (const [at, piece] of (splits ? value.split(/\s+/) : [value]).entries()) {
        if (at > 0) {
          field = { text: "", isGlob: false, isKept: false };
          fields.push(field);
        }
        field.text += piece;
        field.isGlob ||= segment.type === "glob" || (splits && /[*?[]/.test(piece));
        field.isKept ||= !splits || piece !== "";
      }
    }
    return fields
      .filter(({ isKept }) => isKept)
      .flatMap(({ text, isGlob }) => (isGlob ? expandGlob(text, shell, walk) : [text]));
  });
}

function withoutBraces(segments: Segment[], walk: Walk): Segment[][] {
  const index = segments.findIndex(({ type }) => type === "braces");
  const braces = segments[index];
  if (braces?.type !== "braces") return [segments];
  return alternatives(braces.value, walk).flatMap((choice) => {
    const isHome = index === 0 && choice.startsWith("~");
    const value = choice.slice(isHome ? 1 : 0).replace(/["'\\]/g, "");
    const chosen: Segment = { type: /[*?[]/.test(value) ? "glob" : "text", value };
    return withoutBraces(segments.toSpliced(index, 1, ...(isHome ? [{ type: "tilde" } as const] : []), chosen), walk);
  });
}

function alternatives(text: string, walk: Walk): string[] {
  spend(walk);
  const inner = /\{([^{}]*)\}/.exec(text);
  if (!inner) return [text];
  const choices = /^-?\w+\.\.-?\w+(\.\.\d+)?$/.test(inner[1] ?? "") ? [SOME] : (inner[1] ?? "").split(",");
  return choices.flatMap((choice) =>
    alternatives(
      text.replace(inner[0], () => choice),
      walk,
    ),
  );
}

function valueAt(segments: Segment[], index: number, shell: Shell, walk: Walk): string {
  const [segment, next] = segments.slice(index, index + 2);
  switch (segment?.type) {
    case "tilde":
      // `~name` is another user's home.
      return next?.type === "text" && !/^[/:]/.test(next.value) ? `${UNKNOWN}/` : variable("HOME", shell, walk);
    case "variable":
      return variable(segment.name, shell, walk);
    case "expansion":
      return expansion(segment.part, shell, walk);
    default:
      return segment?.value ?? "";
  }
}

function variable(name: string, shell: Shell, walk: Walk): string {
  if (name === "PWD") return shell.cwds.length === 1 ? (shell.cwds[0] ?? UNKNOWN) : UNKNOWN;
  // The command's own background job, spelt as `kill` takes one.
  if (name === "!") return "%%";
  const value = shell.variables.get(name);
  if (value === undefined && expandsToSecret(name)) recordStart(walk, "credentials", `$${name}`);
  return value ?? (HARMLESS_VARIABLE.test(name) ? SOME : UNKNOWN);
}

function expansion(part: WordPart, shell: Shell, walk: Walk): string {
  if (part.type === "CommandExpansion" && part.script) {
    return walk.visit(part.script, shell, walk).prints.replace(/\n+$/, "");
  }
  if (part.type === "ParameterExpansion" && !part.prefix && !part.index) return parameter(part, shell, walk);
  const array =
    part.type === "ParameterExpansion" && isWholeArray(part) ? shell.variables.get(part.parameter) : undefined;
  if (array?.startsWith(ARRAY)) return array.slice(ARRAY.length).replaceAll("\0", " ");
  walkInside(part, shell, walk);
  if (part.type === "ProcessSubstitution") return "/dev/fd/63";
  return part.type === "ArithmeticExpansion" || (part.type === "ParameterExpansion" && part.prefix === "#")
    ? SOME
    : UNKNOWN;
}

function parameter(part: ParameterExpansionPart, shell: Shell, walk: Walk): string {
  const { operation } = part;
  if (operation?.type === "Replace") return replaced(part.parameter, operation, shell, walk);
  if (operation?.type !== "Default" && operation?.type !== "Remove") {
    walkInside(part, shell, walk);
    variable(part.parameter, shell, walk);
    return UNKNOWN;
  }
  const operand = wordText(segmentsOf(operation.operand), shell, walk);
  if (operation.operator.endsWith("+")) return UNKNOWN;
  const value = variable(part.parameter, shell, walk);
  if (value === "" && operation.operator.endsWith("="))
    recordStart(walk, "unresolved", "an assignment inside an expansion");
  if (operation.type === "Default") return value || operand;
  if (value.includes(UNKNOWN) || !isKnown(operand)) return UNKNOWN;
  // The usual ways to take a file name apart; any other is not followed.
  if (operation.operator === "##" && operand === "*/") return value.slice(value.lastIndexOf("/") + 1);
  if (!operation.operator.startsWith("%")) return UNKNOWN;
  if (operation.operator === "%" && operand === ".*") return value.replace(/\.[^.]*$/, "");
  return /[*?[]/.test(operand)
    ? UNKNOWN
    : value.endsWith(operand)
      ? value.slice(0, value.length - operand.length)
      : value;
}

/** Only plain text within one file name is followed, which cannot lead to another folder. */
function replaced(name: string, operation: ParameterReplaceOperation, shell: Shell, walk: Walk): string {
  const [old = "", fresh = ""] = [operation.pattern, operation.replacement].map((word) =>
    wordText(segmentsOf(word), shell, walk),
  );
  const value = variable(name, shell, walk);
  if (!/^[\w. -]+$/.test(old) || !/^\.?[\w-][\w.-]*$/.test(fresh)) return UNKNOWN;
  if (operation.operator === "//") return value.replaceAll(old, fresh);
  return operation.operator === "/" ? value.replace(old, fresh) : UNKNOWN;
}

/** Walks every command that is substituted anywhere inside a node whose own value does not matter. */
export function walkInside(node: SyntaxNode, shell: Shell, walk: Walk): void {
  if (node.type === "Script") walk.visit(node, shell, { ...walk, stdin: UNKNOWN });
  else if ("script" in node && !node.script) recordStart(walk, "unresolved", "a substitution that does not parse");
  else forEachChild(node, (child) => walkInside(child, shell, walk));
}
