// Which of the user's models `fast` and `deep` stand for, in a program that serves many vendors.
import type { Alias } from "../core/model/profiles";

const VERSION = String.raw`(\d{1,2}(?:[.-]\d{1,2})?)`;
/** A name matches only as a whole, since what follows it makes a variant: dearer, slower, weaker or for one trade. */
const named = (name: string): RegExp =>
  new RegExp(String.raw`(?:^|[/.])${name.replace("#", VERSION)}(?:[-@]\d{8})?(?:-v\d(?::0)?|@default)?(-preview)?$`);

/** In the order in which an alias looks for them. `#` stands for the version. */
const KINDS: Record<Alias, RegExp[]> = {
  fast: ["claude-sonnet-#", "gpt-#-sol", "gpt-#-mini", "gemini-#-flash", "claude-haiku-#", "[a-z]+-?v?#-flash"].map(
    named,
  ),
  deep: ["claude-opus-#", "gpt-#-astra", "gpt-#", "gemini-#-pro"].map(named),
};

/** `models` are spelt provider/model. Null leaves the program's own default. */
export function aliasesAmong(models: string[]): Record<Alias, string | null> {
  const best = (alias: Alias): string | null => KINDS[alias].flatMap((kind) => ranked(models, kind))[0] ?? null;
  return { fast: best("fast"), deep: best("deep") };
}

/** The newest first. Of equals, a release beats a preview, the maker beats a reseller, and a name beats its dated snapshot. */
function ranked(models: string[], kind: RegExp): string[] {
  // Bedrock serves new models only under a name that starts with a region.
  const found = models
    .filter((model) => !/^amazon-bedrock\/(?!us\.|global\.)/.test(model))
    .flatMap((model) => {
      const [, version, preview = ""] = kind.exec(model) ?? [];
      return version ? [{ model, version: version.replace("-", "."), preview }] : [];
    });
  return found
    .sort(
      (a, b) =>
        b.version.localeCompare(a.version, "en", { numeric: true }) ||
        a.preview.length - b.preview.length ||
        a.model.length - b.model.length,
    )
    .map(({ model }) => model);
}
