// The test suites that are in sight in a commit, by their files' names, whether or not Muster knows how to run them.
import type { Suite } from "../../../core/model/project";
import { FOREIGN, type Folder } from "./folder";

const TEST_FILES = {
  JavaScript: /([._](test|spec)|(^|\/)(__tests__|test)\/[^/]*)\.[cm]?[jt]sx?$/,
  Python: /(^|\/)(test_[^/]*|[^/]*_test)\.py$/,
  Go: /_test\.go$/,
  Rust: /(^|\/)tests\/[^/]*\.rs$/,
  PHP: /(Test|Cest|Spec)\.php$|\.phpt$|(^|\/)[tT]ests?\/(.*\/)?[^/]*[tT]est[^/]*\.php$/,
  Ruby: /_(spec|test)\.rb$|(^|\/)test\/(.*\/)?(test|spec)_(?!helper)[^/]*\.rb$/,
  JVM: /(^|\/)(src\/(test|\w+Test)\/.*|tests?\/.*(Tests?|Spec|Suite))\.(java|kt|groovy|scala)$/,
  ".NET": /(^|[/.])\w*([tT]ests?|Specs)[/.](.*\.)?(cs|fs|vb)$/,
  Elixir: /_test\.exs$/,
  Swift: /(^|\/)\w*Tests\/.*\.swift$/,
  Dart: /_test\.dart$/,
  "C or C++": /(^|\/)(tests?\/[^/]*test[^/]*|[^/]*_(unit)?test)\.(c|cc|cpp|cxx)$/,
  Clojure: /_test\.clj[sc]?$/,
  Haskell: /(^|\/)tests?\/.*\.hs$/,
  Erlang: /_(SUITE|tests)\.erl$/,
  Lua: /_spec\.lua$/,
  Perl: /(^|\/)t\/.*\.t$/,
  R: /(^|\/)tests\/testthat\/.*\.[rR]$/,
  Shell: /\.bats$/,
};
export type TestLanguage = keyof typeof TEST_FILES;

/** What every pattern above needs, and most paths lack. */
const ANY_TEST = /[tc]est|spec|suite|\.(t|bats|phpt)$/i;

/** What the generator of a mobile app leaves in its native shell. */
const GENERATED = /(^|\/)(Example(Unit|Instrumented)Test|RunnerTests)\.\w+$/;

function isTest(path: string, language: TestLanguage): boolean {
  if (!TEST_FILES[language].test(path)) return false;
  // A Java package may be named `example` or `demo`.
  const place = path.replace(/(^|\/)src\/\w+\/(java|kotlin|groovy|scala)\/.*/, "$1");
  return !FOREIGN.test(place) && !GENERATED.test(path);
}

export function testsIn(folder: Folder, language: TestLanguage): string[] {
  return folder.paths.filter((path) => isTest(path, language));
}

/** One for each language and check. `checkOf` names the check that runs a file. */
export function suitesIn(
  paths: string[],
  top: string,
  checkOf: (path: string, language: TestLanguage) => string | null,
): Suite[] {
  const own = paths.filter((path) => path.startsWith(top) && ANY_TEST.test(path));
  return (Object.keys(TEST_FILES) as TestLanguage[]).flatMap((language) => {
    const tests = own.filter((path) => isTest(path.slice(top.length), language));
    const examples = new Map(tests.reverse().map((path) => [checkOf(path, language), path]));
    return [...examples].map(([check, example]) => ({ language, example, check }));
  });
}
