// Matching the name that a runner prints with the name that a test has in its source.

const wordsOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, " ").trim();

/** A title's placeholders, as in "adds %d and ${b}", stand for anything. */
function patternOf(test: string): RegExp {
  const parts = test.split(/%\w|\$\{.*?\}|\$\w+/).map(wordsOf);
  return new RegExp(`^${parts.join(" ?.* ?")}$`, "u");
}

/** Runners put files and suites before a test's name and parameters after it, and Go respells its spaces. */
function segmentsOf(name: string): string[] {
  const segments = /^(Test|Fuzz|Example)\w*\//.test(name) ? name.split("/") : name.split(/ [>›] |::/);
  const bare = segments.map((segment) =>
    segment.replace(/(?<=^[\w.#]+)(\[.*| ?\(.*| with data set .*)$/, "").replace(/^\S*[.#](?=\w+$)/, ""),
  );
  const tails = segments.map((_, index) => segments.slice(index).join(" "));
  return [...segments.flatMap((segment, index) => [segment, bare[index] ?? ""]).reverse(), ...tails].map(wordsOf);
}

/** The one of `tests` that the runner means: the innermost and, of namesakes, the one whose file it names. */
export function testNamed<Test extends { test: string; path: string | null }>(
  name: string,
  tests: Test[],
): Test | undefined {
  const segments = segmentsOf(name);
  const ranked = tests.flatMap((each) => {
    const pattern = patternOf(each.test);
    const at = wordsOf(each.test) ? segments.findIndex((segment) => pattern.test(segment)) : -1;
    // RSpec joins its suites and the test with spaces.
    const isTail = each.path?.endsWith(".rb") && wordsOf(name).endsWith(` ${wordsOf(each.test)}`);
    return at < 0 && !isTail ? [] : { each, rank: 2 * at - Number(name.includes(each.path ?? "\0")) };
  });
  return ranked.sort((a, b) => a.rank - b.rank)[0]?.each;
}
