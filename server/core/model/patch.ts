// The files that a patch in the format of Codex's `apply_patch` names.

/** Only \n ends a line, so a name may hold any other break. Codex also trims U+0085, which `\s` lacks. */
const HEADER = /(?<=^|\n)((?:[^\S\n]|\u0085)*\*\*\* (Add File|Update File|Delete File|Move to):)([^\n]*)/g;

/** `written` has them all; `deleted` has those that are deleted or moved away. */
export function patchedFiles(patch: string): { written: string[]; deleted: string[] } {
  const files = [...patch.matchAll(HEADER)].map(([, , verb, name = ""]) => ({ verb, path: name.trim() }));
  const gone = files.filter(({ verb }, at) => verb === "Delete File" || files[at + 1]?.verb === "Move to");
  return { written: files.map(({ path }) => path), deleted: gone.map(({ path }) => path) };
}

export function withPatchedPaths(patch: string, move: (path: string) => string): string {
  return patch.replace(
    HEADER,
    (_header, start: string, _verb, name: string) => start + name.replace(name.trim(), move),
  );
}
