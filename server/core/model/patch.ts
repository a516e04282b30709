// The files that a patch in the format of Codex's `apply_patch` names.

const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;

/** `written` has them all; `deleted` has those that are deleted or moved away. */
export function patchedFiles(patch: string): { written: string[]; deleted: string[] } {
  const files = [...patch.matchAll(HEADER)].map(([, verb, name = ""]) => ({ verb, path: name.trim() }));
  const gone = files.filter(({ verb }, at) => verb === "Delete File" || files[at + 1]?.verb === "Move to");
  return { written: files.map(({ path }) => path), deleted: gone.map(({ path }) => path) };
}

export function withPatchedPaths(patch: string, move: (path: string) => string): string {
  return patch.replace(HEADER, (header, _verb, name: string) => header.replace(name.trim(), move));
}
