// What to look for, given an identifier, a phrase or a question.

const FILLER = new Set(
  `a about all an and any are as at be by can code defined did do does file find for from get gets happen happens has
  have how i if implemented in into is it its me of on or our should show that the their there this to use used uses
  was we what when where which who why will with work works`.split(/\s+/),
);

/** Each is one pass over the worktree. */
const MAX_TERMS = 6;

/** Enough of a word to match its other forms: "retries" and "retrying" give "retr" and "retry". */
function stem(word: string): string {
  const cut = word.replace(/(ies|ied|ing|ed|es|(?<!s)s|e|y)$/, "").replace(/([bdgmnprt])\1$/, "$1");
  return cut.length >= 4 ? cut : word.replace(/(?<=\w{2}[^s])s$/, "");
}

/** The query's words in lower case, with identifiers taken apart. The longest are kept, as the likeliest to be rare. */
export function termsOf(query: string): string[] {
  const words = query
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter((word) => word.length > 1 && !FILLER.has(word));
  return [...new Set(words.map(stem))].sort((a, b) => b.length - a.length).slice(0, MAX_TERMS);
}
