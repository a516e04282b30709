// A source file as lines, and the blocks that its indentation shows.
import type { Language } from "./languages";

/** A file as lines: `text` without its comments, and `code` also with its strings blanked. Both keep every offset. */
export type Source = { text: string[]; code: string[]; whole: string; lineOf(offset: number): number };

export function sourceOf(language: Language, original: string): Source {
  const spaces = (prose: string): string => prose.replace(/[^\n]/g, " ");
  const isComment = (prose: string): boolean => /^(\/[/*]|#|"""|''')/.test(prose);
  const whole = original.replace(language.prose, (prose) => {
    if (/^["'](skip|only|todo)["']$/.test(prose)) return prose;
    return /^["'`]/.test(prose) ? `${prose[0]}${spaces(prose).slice(1, -1)}${prose.at(-1)}` : spaces(prose);
  });
  // A Python string in triple quotes is a comment only where it stands alone.
  const stands = (at: number): boolean => /(^|:\s*\n)\s*$/.test(original.slice(Math.max(0, at - 200), at));
  const text = original.replace(language.prose, (prose: string, at: number) =>
    isComment(prose) && (!/^["']/.test(prose) || stands(at)) ? spaces(prose) : prose,
  );
  const starts = [0, ...[...whole.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const lineOf = (offset: number): number => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      [low, high] = (starts[middle] ?? 0) <= offset ? [middle, high] : [low, middle - 1];
    }
    return low;
  };
  return { text: text.split("\n"), code: whole.split("\n"), whole, lineOf };
}

export const indentOf = (line = ""): number => line.search(/\S|$/);
const isDecorator = (line = ""): boolean => /^\s*(@|#\[|\[\w)/.test(line);

/** The last line of the block that starts at `first`, by indentation, which reads alike in every language. */
export function blockEnd({ code }: Source, first: number): number {
  let last = first;
  let isHeader = isDecorator(code[first]) && !/\bfn\b/.test(code[first] ?? "");
  for (let index = first + 1; index < code.length; index++) {
    const line = code[index] ?? "";
    if (line.trim() === "") continue;
    const depth = indentOf(line) - indentOf(code[first]);
    const goesOn =
      depth > 0 || /^\s*["'`] *["'`]?[\s,;)]*$|^\s*`/.test(line) || (depth === 0 && /^\s*([)\]}{]|end\b)/.test(line));
    if (!goesOn && !isHeader) break;
    if (!goesOn) isHeader = isDecorator(line);
    last = index;
  }
  return last;
}

/** The first line of the decorators above `line`, each of which may span lines. */
export function blockStart({ code }: Source, line: number): number {
  let first = line;
  for (let index = line - 1; index >= 0; index--) {
    const depth = indentOf(code[index]) - indentOf(code[line]);
    if (code[index]?.trim() === "" || depth > 0 || /^\s*[)\]]+\s*$|^\s*["'`]/.test(code[index] ?? "")) continue;
    if (depth < 0 || !isDecorator(code[index]) || /\bfn\b/.test(code[index] ?? "")) break;
    first = index;
  }
  return first;
}
