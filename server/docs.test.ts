import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "..");
const read = (path: string): string => readFileSync(join(ROOT, path), "utf8");
const exists = (path: string): boolean => existsSync(join(ROOT, path));
const guides = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));

const anchorsOf = (page: string): string[] =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

describe.each(["README.md", "CONTRIBUTING.md", ...guides.map((name) => `docs/${name}`)])("%s", (page) => {
  test("names only source files that exist", () => {
    const paths = read(page).match(/(?<=[` ])(server|components|e2e|scripts|bench)\/[a-z\d./-]*(?=[` ])/g) ?? [];
    expect(paths.filter((path) => !exists(path))).toEqual([]);
  });

  test("links only to pages and headings that exist", () => {
    const prose = read(page).replace(/`[^`\n]*`/g, "");
    const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !exists(target) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

test("each step on the path of a claim names a function that its file exports", () => {
  const steps = [...read("CONTRIBUTING.md").matchAll(/^\| \d+ \| `(.+?)` \| `(\w+)`/gm)];
  expect(steps).not.toEqual([]);
  for (const [, file, name] of steps) expect(read(file)).toMatch(new RegExp(`export (async )?function ${name}\\b`));
});
