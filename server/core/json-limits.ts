// Holding JSON text to the limits on depth and size, before anything is built from it.
import { Problem } from "./errors";
import { LIMITS } from "./limits";

/** `name` is the text's, in errors. Text that is not JSON is left for its parser to refuse. */
export function assertJsonFits(text: string, name: string): void {
  const marks = /["[\]{},]/g;
  let [depth, values] = [0, 0];
  for (let found = marks.exec(text); found; found = marks.exec(text)) {
    const [mark] = found;
    if (mark === '"') marks.lastIndex = endOfString(text, found.index) + 1;
    else if (mark === "]" || mark === "}") depth--;
    else values++;
    if (mark === "[" || mark === "{") depth++;
    if (depth < 0) return;
    if (depth > LIMITS.depth)
      throw new Problem(`${name} is nested more than ${LIMITS.depth} levels deep.`, "Nest it less.");
    if (values > LIMITS.values) throw new Problem(`${name} holds more than ${LIMITS.values} values.`, "Send less.");
  }
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text[end - escapes - 1] === "\\") escapes++;
    if (escapes % 2 === 0) return end;
  }
  return text.length;
}
