// One small edit to one changed file.
import type { MutantKind, Survivor } from "../../core/model/mutation";

/**
 * `text` takes the place of the file's characters `from` up to `to`. `code` and `mutant` say that to a reader. Of a line's
 * edits, the one with the lowest `rank` is tried first.
 */
export type Edit = {
  how: MutantKind;
  line: number;
  from: number;
  to: number;
  text: string;
  code: string;
  mutant: string;
  rank: number;
};

/** `source` is the file as the claim has it. */
export type Mutant = Survivor & Pick<Edit, "from" | "to" | "text"> & { source: string };

export function edited(source: string, { from, to, text }: Pick<Edit, "from" | "to" | "text">): string {
  return source.slice(0, from) + text + source.slice(to);
}
