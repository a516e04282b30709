// How much a commit changes.
import type { ClaimSize } from "../../core/model/attempts";
import { servesTests } from "../../proof/test-paths";
import { fields, git } from "../git";

/** A binary file counts as one line. */
export async function sizeOf(repo: string, base: string, head: string): Promise<ClaimSize> {
  const size = { files: 0, lines: 0, testLines: 0 };
  const entries = fields(await git(repo, ["diff-tree", "-r", "-M", "-z", "--numstat", base, head])).values();
  for (const entry of entries) {
    const [, added, removed, named] = /^(\S+)\t(\S+)\t(.*)$/s.exec(entry) ?? [];
    // A rename has its old and its new name in the next two fields.
    const path = named || [entries.next().value, entries.next().value][1] || "";
    size.files++;
    size[servesTests(path) ? "testLines" : "lines"] += added === "-" ? 1 : Number(added) + Number(removed);
  }
  return size;
}
