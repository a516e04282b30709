// Finding rules that contradict each other, by their wording alone.

/** A sentence, and the layer that it is in. */
export type Statement = { layer: string; sentence: string };

const AGAINST = /\b(?:never|do not|don't|must not|mustn't|should not|shouldn't|may not|cannot|can't|avoid|no)\b/;
const FOR = /\b(?:always|must|should)\b|^(?:use|prefer|write|add|run|keep|put|include|commit|indent)\b/;
const CHOICE = /^(.+?),? (?:not|never|over|instead of|rather than) (.+)$/;
/** Words that carry a rule's force, and not its subject. */
const FILLER =
  /\b(?:always|must|should|use|uses|used|using|prefer|please|ever|you|we|be|a|an|the|any|all|to|for|of|in|with|and|also)\b/g;

/** Pairs in which one asks for what the other forbids. */
export function contradictions(layers: readonly { name: string; text: string }[]): [Statement, Statement][] {
  const wanted = new Map<string, Statement>();
  const forbidden = new Map<string, Statement>();
  for (const { name, text } of layers) {
    for (const sentence of sentencesOf(text)) {
      for (const [isWanted, words] of stances(sentence)) {
        const subject = subjectOf(words);
        if (subject) (isWanted ? wanted : forbidden).set(subject, { layer: name, sentence });
      }
    }
  }
  const pairs = [...wanted].flatMap(([subject, one]): [Statement, Statement][] => {
    const other = forbidden.get(subject);
    return other && other.sentence !== one.sentence ? [[one, other]] : [];
  });
  return [
    ...new Map(
      pairs.map((pair) => [
        pair
          .map(({ sentence }) => sentence)
          .sort()
          .join(),
        pair,
      ]),
    ).values(),
  ];
}

const LONGEST_RULE = 300;

function sentencesOf(text: string): string[] {
  return text
    .replace(/^```.*?^```/gms, "")
    .split(/\n|(?<=[.!;])\s/)
    .filter((line) => line.length <= LONGEST_RULE)
    .map((line) => line.replace(/^[\s>*+#-]*(\d+[.)])?\s*/, "").trim());
}

function stances(sentence: string): [isWanted: boolean, words: string][] {
  const words = sentence.toLowerCase().replaceAll("’", "'").replace(/[*_`]/g, "");
  const [, chosen = "", other = ""] = CHOICE.exec(words) ?? [];
  if (FOR.test(chosen) && subjectOf(chosen) && !/\b(must|should)$/.test(chosen) && !AGAINST.test(chosen))
    return [
      [true, chosen],
      [false, other],
    ];
  if (AGAINST.test(words)) return [[false, words.replace(AGAINST, "")]];
  return FOR.test(words) ? [[true, words]] : [];
}

function subjectOf(words: string): string {
  const stems = (words.replace(FILLER, " ").match(/[\p{L}\d]+/gu) ?? []).map((word) =>
    word.replace(/(?<=.{3})(ing|ed|es|s|e)$/, ""),
  );
  return [...new Set(stems)].sort().join(" ");
}
