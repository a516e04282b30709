// What tools make and can make again. It is nobody's work, so it is not committed, named or kept.
import { basename } from "node:path";
import picomatch from "picomatch";

/** Installing and testing leave these behind, even in a project that has not ignored them yet. */
const LITTER = ["node_modules", ".venv", "__pycache__", "*.egg-info", ".pytest_cache", ".mypy_cache", ".ruff_cache"];

export const isLitter: (path: string) => boolean = picomatch(
  LITTER.flatMap((name) => [`**/${name}`, `**/${name}/**`]),
  { dot: true, ignore: "**/*fixture*/**" },
);

/** These count only where git ignores them. */
const CACHE =
  /^(\.(next|nuxt|svelte-kit|turbo|parcel-cache|gradle|tox|nox|hypothesis|nyc_output|coverage|eslintcache|DS_Store|phpunit\.(result\.)?cache)|.*\.(pyc|tsbuildinfo))$/;
/** A folder with one of these in it is Cargo's or another tool's cache, a virtual environment, or Maven's or .NET's output. */
const MARKS = ["CACHEDIR.TAG", "pyvenv.cfg", "maven-status", "project.assets.json", "lcov.info"];

/** For a path that git does not hold. `names` are those in it, if it is a folder. */
export function isByProduct(path: string, names: string[] = []): boolean {
  return isLitter(path) || CACHE.test(basename(path)) || MARKS.some((mark) => names.includes(mark));
}
