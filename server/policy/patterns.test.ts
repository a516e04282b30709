import { expect, test } from "vitest";
import { pathMatcher, patternFromRoot } from "./patterns";

const matches = (patterns, path) => pathMatcher(patterns, { worktree: "/w", home: "/h" })(path);

test.for([
  [["*.js", "!*.min.js"], "/w/src/a.js", "/w/src/a.min.js"],
  [["src/*", "!src/generated"], "/w/src/a/b.js", "/w/src/generated/b.js"],
  [["*.{rb,erb}"], "/w/app/A.ERB", "/w/app/a.py"],
  [["docs/**"], "/w/docs", "/w/web/docs"],
  [["vault/"], "/w/a/vault", "/w/vaults"],
  [["keys/**/*.pem"], "/w/keys/a\nb/c.pem", "/w/c.pem"],
  [["app/(shop)/[id]/page.tsx"], "/w/app/(shop)/[id]/page.tsx", "/w/app/(shop)/x/page.tsx"],
  [["#notes"], "/w/#notes", "/w/notes"],
  [["~/notes"], "/h/notes/a", "/h/a/notes"],
  [["/etc"], "/etc/hosts", "/usr/etc"],
  [["*.js", "!gen/*"].map((pattern) => patternFromRoot("web", pattern)), "/w/web/a/b.js", "/w/web/gen/b.js"],
] as const)("%j matches %j and spares %j", ([patterns, matched, spared]) => {
  expect([matched, spared].filter((path) => matches(patterns, path))).toEqual([matched]);
});

test.for([
  ["@(keys|certs)/*.pem", "/w/certs/a.pem", true],
  ["@(keys|certs)/*.pem", "/w/docs/a.pem", false],
  ["*.+(pem|key)", "/w/deep/a.KEY", true],
  ["config/!(public).yml", "/w/config/public.yml", false],
  ["config/!(public).yml", "/w/config/private.yml", true],
  ["app/(auth)", "/w/app/(auth)/page.tsx", true],
])("the group in %s matches %s: %s", ([pattern, path, matches]) => {
  expect(pathMatcher([pattern], { worktree: "/w", home: "/h" })(path)).toBe(matches);
});
