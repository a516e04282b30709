// A base and a commit as the provers see them, from files in memory.
import { readChange } from "../../server/proof/provers";

/** `edits` has null for a deleted file, and `renames` the old path of each renamed one. */
export function readEdits(base, edits, { renames = {}, command = "npm test" } = {}) {
  const gone = Object.fromEntries(Object.values(renames).map((path) => [path, null]));
  const head = Object.fromEntries(Object.entries({ ...base, ...gone, ...edits }).filter(([, text]) => text !== null));
  const files = { base, head };
  const changes = Object.entries(edits).map(([path, text]) => {
    const status = text === null ? "deleted" : path in renames ? "renamed" : path in base ? "modified" : "added";
    return { status, path, oldPath: renames[path] ?? path };
  });
  const sides = {
    changes,
    read: async (side, path) => files[side][path] ?? null,
    list: async (side) => Object.keys(files[side]),
    search: async (side, text) => Object.keys(files[side]).filter((path) => files[side][path].includes(text)),
  };
  return readChange(sides, { setup: "npm ci", checks: [{ name: "test", command }], copy: [] });
}
