// One folder of a commit as a detector sees it, and what a detector finds there.

export type ProjectFiles = { paths: string[]; read(path: string): Promise<string | null> };

export type Folder = {
  /** From the repository's root, with a trailing slash; empty for the root. */
  prefix: string;
  /** Relative to the folder. */
  paths: string[];
  has(path: string): boolean;
  /** Empty for a file that is not there. */
  text(path: string): Promise<string>;
  /** The folders that hold it, nearest first. */
  above(): Folder[];
};

export type DetectedCheck = { name: string; command: string; junit?: string; paths?: string[] };

/** `setupIn` is the prefix of the folder in which the set-up runs, if that is another. */
export type Detection = {
  tool: string;
  setup: string | null;
  setupIn?: string;
  checks: DetectedCheck[];
  sources: string[];
};

export type Detector = {
  /** That of the tests which it runs, as detect-suites.ts names it. */
  language?: string;
  /** The name of a file that marks a folder as a project of this kind. */
  manifest: RegExp;
  /** Names of the files that its checks are about, for a project that shares its folder with others. */
  files?: string[];
  /** How many folders down it looks, if not the usual number. */
  depth?: number;
  /** Whether the tests of `outer` leave out those of `inner`. Without this, they take them in. */
  standsApart?(inner: Folder, outer: Folder): Promise<boolean>;
  /** `isTop` is for the folder in which the run starts. */
  detect(folder: Folder, isTop: boolean): Promise<Detection | null>;
};

export function hasTests({ checks }: Pick<Detection, "checks">): boolean {
  return checks.some(({ name }) => name === "test");
}

/** The path of `inner` from `outer`, with no trailing slash. */
export function pathBetween(outer: Folder, inner: Folder): string {
  return inner.prefix.slice(outer.prefix.length, -1);
}

/** Folders whose manifests and tests are not the project's own. */
export const FOREIGN =
  /(^|\/)(\.[^/]+|node_modules|vendor|third[-_]party|examples?|samples?|demos?|docs?|(__)?fixtures?(__)?|testdata|templates?|venv)\//;

/** Every detector opens the same folders, and a big repository has many paths to go through. */
const opened = new WeakMap<ProjectFiles, Map<string, Folder>>();

export function openFolder(files: ProjectFiles, prefix: string): Folder {
  const known = opened.get(files) ?? new Map<string, Folder>();
  const folder = known.get(prefix) ?? readFolder(files, prefix);
  opened.set(files, known.set(prefix, folder));
  return folder;
}

function readFolder(files: ProjectFiles, prefix: string): Folder {
  const paths = files.paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  const known = new Set(paths);
  return {
    prefix,
    paths,
    has: (path) => known.has(path),
    text: async (path) => (known.has(path) && (await files.read(prefix + path))) || "",
    above() {
      const outer = prefix === "" ? null : openFolder(files, prefix.replace(/[^/]+\/$/, ""));
      return outer ? [outer, ...outer.above()] : [];
    },
  };
}

export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
