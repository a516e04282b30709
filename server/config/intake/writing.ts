// Whether a prompt has its agent change files through a shell.

/** A formatter rewrites files unless it is told only to report. */
const FORMATS =
  /\b(black|isort|rustfmt|pint|phpcbf|(cargo|go|terraform|deno) fmt|(ruff|dotnet|mix|dart) format|php-cs-fixer fix|(npm|pnpm|yarn|bun|make|just|composer)( run)? (fmt|format|fix|\w+:(fix|write)))\b(?!.*(\bcheck\b|--diff|--dry-run|--test|--verify))/;
const WRITES = [
  FORMATS,
  / --(write|fix|apply|in-place|autocorrect(-all)?|update-?[sS]napshots?)\b(?!-dry)/,
  /\b(prettier|gofmt|goimports|shfmt)\b.* -w\b|\b(sed|perl|clang-format|autopep8)\b.* -p?i\b|\brubocop\b.* -[aA]\b/,
  /\bgit (add|commit|apply|mv|rm|merge|rebase|cherry-pick|revert)(?![\w-])/,
  /\b(npm|pnpm|yarn|bun|cargo|uv|poetry|bundle|composer) (add|remove|uninstall|update|upgrade|require|version|audit fix)\b|\bgo mod tidy\b/,
  /(^|[`(]|&& |; )(mv|cp|rm|mkdir|touch|tee|patch)[ :](?!.*\/tmp\/)/,
];
/** These say what not to do, or what to tell someone else to do. */
const NOT_AN_ORDER = /\b(never|not|don't|without|avoid|suggest|recommend|tell|remind)\b/i;

/** The declared tool, or the line of the prompt, that writes. Null if the tools have no shell. */
export function writingIn(tools: string[], body: string): string | null {
  const shells = tools.filter((tool) => /^(bash|shell|(run_?)?terminal\w*|execute\w*)(\(|$)/i.test(tool));
  const allowed = shells.map((tool) => /\((.*?)[: ]?\*?\)$/.exec(tool)?.[1] ?? "");
  const ordered = body
    .split(/\n|(?<=\w[.!?]) /)
    .map((line) => line.trim().slice(0, 1000))
    .filter(
      (line) => !NOT_AN_ORDER.test(line) && allowed.some((command) => line.includes(command.split("*")[0] ?? "")),
    );
  return [...allowed, ...ordered].find((text) => WRITES.some((pattern) => pattern.test(text))) ?? null;
}
