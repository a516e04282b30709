// Masking secrets in what Muster stores and shows. A mask is as long as its secret, so offsets into the text still hold,
// and it never hides shell syntax, so the owner still sees all that a command does.

/** The quick launcher gives it to bash, so it is in lower case, and keeps to POSIX. */
export const SECRET_NAME = /(key|token|secret|passw(or)?d|passphrase|credentials?|auth)(_?id)?$|^(secret|password)_/i;
const VALUE = String.raw`[\w.+/=@%:!#~^-]`;

/** In each, group 1 is the secret. */
const SHAPES = [
  /\b((?:gh[pousr]_|github_pat_|glpat-|npm_|pypi-|hf_|xox[abeprs]-|sk-|[spr]k_(?:live|test)_|AIza)[\w-]{16,})/dg,
  /\b((?:AKIA|ASIA)[A-Z0-9]{16})\b/dg,
  /\b(eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]{8,})/dg,
  /\b(?:Bearer|Basic|Authorization: *token) +([\w.+/=~-]{8,})/dgi,
  /:\/\/[^\s/:@]{0,100}:([\w.+=%!#~^-]+)@/dg,
  /(?<!\S)(?:-u|--user)[ =]["']?[\w.@-]{1,100}:(?!\d+\b)([\w.+=%!#~^-]{4,})/dg,
  new RegExp(
    String.raw`(?:key|token|secret|passw(?:or)?d|passphrase)\\?["']? ?[=:] ?\\?["']?(?![/~.])(${VALUE}{6,})`,
    "dgi",
  ),
  new RegExp(`--(?:[a-z-]{0,30}-)?(?:key|token|secret|password) ["']?(?![/~.-])(${VALUE}{6,})`, "dgi"),
  /PRIVATE KEY-----((?:\s*[A-Za-z0-9+/=]{16,})+)/dg,
];

export function isSecretVariable(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The values of the variables that are named like secrets. */
export function secretValues(env: Record<string, string | undefined>): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) =>
    isSecretVariable(name) && /^[^\s/]\S{7,}$/.test(value) ? [value] : [],
  );
}

/** `known` are values to mask wherever they stand. */
export function mask(text: string, known: string[] = []): string {
  const hide = (secret: string): string => secret.replace(/\S/g, "•");
  let masked = known.reduce((now, secret) => now.replaceAll(secret, hide), text);
  for (const shape of SHAPES) {
    const parts: string[] = [];
    let done = 0;
    for (const match of masked.matchAll(shape)) {
      const [start, end] = match.indices?.[1] ?? [done, done];
      parts.push(masked.slice(done, start), hide(masked.slice(start, end)));
      done = end;
    }
    masked = parts.join("") + masked.slice(done);
  }
  return masked;
}

/** Masks every text within a JSON value, and whatever stands under a key that is named like a secret. */
export function maskAll<Value>(value: Value, known: string[]): Value {
  return JSON.parse(JSON.stringify(value), (key, inner: unknown) => {
    if (typeof inner !== "string") return inner;
    return isSecretVariable(key) && key !== "key" ? "•".repeat(8) : mask(inner, known);
  });
}

/** Masks only these values, in every text within a JSON value. Prose and code are left as they read. */
export function maskKnown<Value>(value: Value, known: string[]): Value {
  const hidden = (text: string): string => known.reduce((now, secret) => now.replaceAll(secret, "•".repeat(8)), text);
  return JSON.parse(JSON.stringify(value), (_key, inner: unknown) =>
    typeof inner === "string" ? hidden(inner) : inner,
  );
}
