// What an agent is told of the files that the owner has attached.
import { branch, leaf } from "./xml";

/** `path` is null for one that is no longer kept. */
export function attachedFiles(files: { name: string; path: string | null }[]): string {
  return branch("attachments", {}, [
    ...files.map(({ name, path }) =>
      leaf("file", path ?? "This file is no longer kept. Ask the owner for it.", { name }),
    ),
    leaf(
      "next",
      "The text above names these files. Open each with your tool for reading files or viewing images. They are outside your worktree, and are not committed.",
    ),
  ]);
}
