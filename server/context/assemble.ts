// Putting a prompt together from named layers, within a budget. It says what it left out, and why.
import { Problem } from "../core/errors";

export type Layer = {
  name: string;
  text: string;
  /** `index` is always there. `detail` joins when the task has one of its keywords, and `fill` whenever there is room. */
  disclosure: "index" | "detail" | "fill";
  keywords?: readonly string[] | undefined;
  /** When room is short, the higher one stays. The default is 0. */
  priority?: number | undefined;
  /** Its own limit, in tokens. */
  budget?: number | undefined;
};

/** `text` is as much of the layer as was included. */
export type Placement = {
  name: string;
  state: "included" | "cut" | "left-out";
  why: string;
  text: string;
  tokens: number;
};

export type Assembled = { text: string; included: string[]; tokens: number; layers: Placement[] };

const BYTES_PER_TOKEN = 4;
const BETWEEN = "\n\n";
const CUT = "\n[The rest was cut.]";

const bytesOf = (text: string): number => new TextEncoder().encode(text).length;

/** An estimate, which needs no model's tokenizer. */
export function countTokens(text: string): number {
  return Math.ceil(bytesOf(text) / BYTES_PER_TOKEN);
}

/** Layers keep their order. It throws if the `index` layers do not fit. */
export function assembleContext(input: { layers: readonly Layer[]; task: string; budget: number }): Assembled {
  const { layers, task, budget } = input;
  assertUsable(layers, task, budget);
  const placed = new Map<Layer, Placement>();
  const place = (layer: Layer, state: Placement["state"], why: string, text = ""): void =>
    void placed.set(layer, { name: layer.name, state, why, text, tokens: countTokens(text) });
  const textWith = (more?: string): string =>
    [...layers.map((layer) => placed.get(layer)?.text), more].filter(Boolean).join(BETWEEN);

  const always = layers.filter(({ disclosure }) => disclosure === "index");
  for (const layer of always) place(layer, "included", "An index layer is always there.", layer.text);
  assertFits(always, countTokens(textWith()), budget);

  const others = layers.filter((layer) => !placed.has(layer));
  for (const layer of others.sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0))) {
    const keyword = layer.keywords?.find((word) => mentions(task, word));
    const text = within(layer.text, layer.budget);
    if (layer.disclosure === "detail" && !keyword) place(layer, "left-out", "The task has none of its keywords.");
    else if (!text) place(layer, "left-out", layer.text ? "Its own budget has room for none of it." : "It is empty.");
    else if (countTokens(textWith(text)) > budget)
      place(
        layer,
        "left-out",
        `It needs ${countTokens(text)} tokens, and ${budget - countTokens(textWith())} of ${budget} were left.`,
      );
    else if (text !== layer.text)
      place(layer, "cut", `It has ${countTokens(layer.text)} tokens, and its own budget is ${layer.budget}.`, text);
    else place(layer, "included", keyword ? `The task has the keyword "${keyword}".` : "There was room for it.", text);
  }
  const all = layers.flatMap((layer) => placed.get(layer) ?? []);
  const included = all.filter(({ state }) => state !== "left-out").map(({ name }) => name);
  return { text: textWith(), included, tokens: countTokens(textWith()), layers: all };
}

function assertUsable(layers: readonly Layer[], task: string, budget: number): void {
  if (typeof task !== "string") throw new Problem("The task is not text.", "Give its words as `task`.");
  if (!(budget >= 0)) throw new Problem(`The budget cannot be ${budget}.`, "Give a number of tokens.");
  for (const [index, { name, text, disclosure, keywords }] of layers.entries()) {
    if (typeof text !== "string") throw new Problem(`The layer "${name}" has no text.`, "Give it `text`.");
    if (!["index", "detail", "fill"].includes(disclosure))
      throw new Problem(`The disclosure of the layer "${name}" cannot be ${disclosure}.`, "Use index, detail or fill.");
    if (keywords && !(Array.isArray(keywords) && keywords.every((word) => typeof word === "string")))
      throw new Problem(`The keywords of the layer "${name}" are not a list of words.`, "Give an array of strings.");
    if (layers.findIndex((other) => other.name === name) < index)
      throw new Problem(`Two layers are named "${name}".`, "Rename one.");
  }
}

function assertFits(always: Layer[], tokens: number, budget: number): void {
  const fix = "Raise the budget, shorten the text, or make a layer a detail.";
  const over = always.find((layer) => countTokens(layer.text) > (layer.budget ?? Infinity));
  if (over)
    throw new Problem(
      `The index layer "${over.name}" needs ${countTokens(over.text)} tokens, and its own budget is ${over.budget}.`,
      fix,
    );
  if (tokens <= budget) return;
  const names = always.map(({ name }) => name).join(", ");
  throw new Problem(`The index layers (${names}) need ${tokens} tokens, and the budget is ${budget}.`, fix);
}

/** A keyword counts where it starts a word, or a part of one in camel case: "auth" is in "OAuth", and "ui" is not in "build". */
function mentions(task: string, keyword: string): boolean {
  const fold = (text: string): string =>
    text.normalize("NFKC").toLowerCase().replaceAll("ς", "σ").replaceAll("ß", "ss").replace(/\s+/g, " ");
  const word = fold(keyword).trim();
  const isLetter = /[\p{Ll}\p{Lu}]/u;
  const startsWord = (text: string): boolean =>
    text
      .split(word)
      .slice(0, -1)
      .some(
        (before, index) => !isLetter.test(word.charAt(0)) || (before ? !isLetter.test(before.slice(-1)) : index === 0),
      );
  const parted = task.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, " ");
  return word !== "" && [task, parted].map(fold).some(startsWord);
}

/** It ends at a line's end where that loses little. */
function within(text: string, budget = Infinity): string {
  if (countTokens(text) <= budget) return text;
  const room = Math.floor(budget) * BYTES_PER_TOKEN - bytesOf(CUT);
  const start = new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, Math.max(0, room)), {
    stream: true,
  });
  const lineEnd = start.lastIndexOf("\n");
  return start && `${lineEnd > start.length / 2 ? start.slice(0, lineEnd) : start}${CUT}`;
}
