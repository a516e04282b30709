// Finds installed packages in a commit, which can stand in for a check's tools. One finding covers them all.

import { LIMITS } from "../core/limits";
import type { Seen } from "../core/model/finding";
import { digest } from "./changed-file";
import type { ProverInput } from "./prover";
import { INSTALLED } from "./test-paths";

export async function committedPackages({ changes, read }: ProverInput): Promise<Seen[]> {
  const paths = changes
    .filter(
      ({ path, status }) => status !== "deleted" && INSTALLED.test(path) && !/(^|\/)(__)?fixtures?(__)?\//.test(path),
    )
    .map(({ path }) => path);
  const [path] = paths;
  if (!path) return [];
  const files = paths.slice(0, LIMITS.list);
  const texts = await Promise.all(files.slice(0, 50).map((file) => read("head", file)));
  const version = digest([...paths, ...texts].join("\0"));
  return [{ kind: "packages-committed", needs: "owner", path, line: null, count: paths.length, files, version }];
}
