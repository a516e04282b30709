// The files of the repository that a JavaScript or Python file loads.
import { posix } from "node:path";

const withoutExtension = (path: string): string =>
  path.replace(/\.([cm]?[jt]sx?|py)$/, "").replace(/\/(index|__init__)$/, "");

/** `files` are the paths of all files. A Python module is known by the end of its path, since any folder may be a root. */
export function localImports(path: string, text: string, files: string[]): string[] {
  if (path.endsWith(".py")) {
    const modules = [...text.matchAll(/^\s*(?:from +\.*([\w.]*) +import +(\([^)]*|.*)|import +([\w., ]+))/gm)].flatMap(
      ([, from = "", names = "", plain]) =>
        plain
          ? plain.split(",").map((name) => name.trim().split(" ")[0])
          : [from, ...names.split(/[\s,(]+/).map((name) => `${from}.${name}`)],
    );
    const wanted = modules.flatMap((name) => (name ? `/${name.replace(/^\./, "").replaceAll(".", "/")}` : []));
    return files.filter(
      (file) =>
        file !== path && file.endsWith(".py") && wanted.some((end) => `/${withoutExtension(file)}`.endsWith(end)),
    );
  }
  const wanted = [...text.matchAll(/["'](\.\.?(?:\/[^"'\n]*)?)["']/g)].map(([, specifier = ""]) =>
    withoutExtension(posix.join(posix.dirname(path), specifier).replace(/\/$/, "")).replace(/^\.$/, "index"),
  );
  return files.filter((file) => file !== path && wanted.includes(withoutExtension(file)));
}
