// One folder of a commit as a detector sees it, and what a detector finds there.

export type ProjectFiles = { paths: string[]; read(path: string): Promise<string | null> };

export type Folder = {
  /** From the repository's root, with a trailing slash; empty for the root. */
  prefix: string;
  /** Relative to the folder. */
  paths: string[];
  has(path: string): boolean;
  /** Without a BOM or CRLF; empty for a file that is not there. */
  text(path: string): Promise<string>;
};

export type DetectedCheck = { name: string; command: string };

export type Found = { tool: string; setup: string | null; checks: DetectedCheck[]; sources: string[] };

export type Detector = {
  /** The files that mark a folder as a project of this kind. */
  manifests: string[];
  detect(folder: Folder): Promise<Found | null>;
};

/** Folders whose manifests and tests are not the project's own. */
export const FOREIGN =
  /(^|\/)(\.[^/]+|node_modules|vendor|third[-_]party|examples?|samples?|demos?|docs?|(__)?fixtures?(__)?|testdata|templates?|venv)\//;

export function openFolder(files: ProjectFiles, prefix: string): Folder {
  const paths = files.paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  const known = new Set(paths);
  return {
    prefix,
    paths,
    has: (path) => known.has(path),
    async text(path) {
      const text = known.has(path) ? await files.read(prefix + path) : null;
      return (text ?? "").replace(/^\uFEFF/, "").replace(/\r\n/g, "\n");
    },
  };
}

export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
