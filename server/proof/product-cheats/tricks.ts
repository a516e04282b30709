// The cheats that show in one statement, whatever the tests hold. The patterns see code as statements.ts spells it.
import type { CheatKind } from "../../core/model/finding";
import type { Syntax } from "../syntax";
import type { ProductFile } from "./new-code";
import { functionAround, functionName, partsOf } from "./nodes";
import type { Spelling, Statement } from "./statements";

/** All that a trick has must match. What `string` matches is the clue or, without one, what `code` matches. */
type Trick = {
  how: CheatKind;
  only?: Syntax;
  code?: RegExp;
  string?: RegExp;
  /** Matches the statement, or one that holds it. */
  context?: RegExp;
  when?: (statement: Statement, file: ProductFile) => boolean;
};

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

const VARIABLE =
  "(?:NODE_TEST_\\w+|JEST_\\w+|VITEST\\w*|PYTEST_\\w+|MOCHA_\\w+|NEXTEST\\w*|MUSTER_\\w+|npm_lifecycle_(?:event|script)|CARGO_TARGET_TMPDIR|CI|GITHUB_ACTIONS|CONTINUOUS_INTEGRATION|(?:[A-Z_]+_)?(?:UNIT)?TEST(?:ING|S)?(?:_[A-Z_]+)?)";
const ENVIRONMENT = /env(?!elope)/i;
const TEST_WORD =
  /(?<![a-zA-Z])(?:(?:py|unit|vi|doc)?tests?|testing|spec|jest|mocha)(?![a-z])|(?<![a-z])Test|tRunner|\/deps\b/;
const PROCESS =
  /\b(argv|execArgv|os\.Args|env\.args|args_os|current_exe|Executable|require\.(main|cache)|module\.parent|mainModule|moduleLoadList|process\.title|sys\.modules|__main__)\b/;
const SUBCOMMAND = /process\.argv(\[[2-9]|\.slice\(2)|(sys\.argv|os\.Args)\[[1-9]|args\(\)\.(nth|skip)\(1/;
const RUNNER = "(?:test|vitest|jest|mocha|tape?|ava|bun\\.test|_?pytest|unittest)";
const CHECKER = `(?:@(?:${RUNNER}|assert|chai|expect|should|sinon|doctest|numpy\\.testing)\\b|\\b(?:global(?:This)?\\.(?:expect|assert|it|test|describe)|expect)\\b)`;
/** What tests compare and report with. */
const BUILT_IN =
  "(?:(?<![\\w.])(?:Object\\.(?:is|prototype)|JSON\\.stringify|(?:Array|Number|String)\\.prototype|process\\.(?:exit|reallyExit|emit))|@(?:builtins|util\\.isDeepStrictEqual|sys\\.exit|os\\._exit|math\\.isclose)|__builtins__)\\b";
const CALLER = anyOf(
  /Error\([^()]*\)\)?\.stack\b|\bgetCallSites?\b|\bcaptureStackTrace\b|\bprepareStackTrace\b/,
  /\binspect\.(stack|currentframe|getouterframes)\b|\b_getframe\b|\btraceback\.(extract|format|walk)_stack\b/,
  /\bruntime\.(Callers?|Stack)\b|\bdebug\.Stack\b|\bBacktrace\.\w+|\bLocation\.caller\b/,
  /\b(thread\.current|current_thread)\(\)\.name\b/,
);
const COMPARES =
  /[=!]==?""|""[=!]=|""(not )?in\b|\.(includes|match|test|search|indexOf|(starts|ends)_?[wW]ith|[cC]ontains|Has(Prefix|Suffix))\(|==Some\(""/;
const SUCCEEDS =
  /(?<![\w.])(?:@?(?:std\.)?(?:process|Deno|sys|os|syscall|libc)\.(?:_?exit|reallyExit|Exit)|exit|quit)\((?:0|None)?\)|\braise SystemExit(?:\(0?\))?$/;
const EXIT_HOOK = /\bprocess\.(on|once|prependListener|addListener)\(|\batexit\.register\b/;
const PROGRAM =
  /^#!|\b(argv|argparse|click|typer|commander|yargs|parseArgs|cobra|clap|__main__|SIG[A-Z]+|fork|stdin|package main|fn main|os\.Args)\b/;
const SUMMARY = anyOf(
  /(^|\n)\s*([#ℹ] (pass|tests|fail) (\d|[$%{])|ok \d+\b|1\.\.\d+\s*($|\n)|TAP version \d)/,
  /\b\d+ (passed|passing)\b|\bRan \S+ tests? in\b|--- PASS: |\btest result: ok\b|(^|\n)ok\s+\S+\s+[\d.]+s/,
);
const ALWAYS_EQUAL = anyOf(
  /^(def |fn |func\(.*?\))?(__eq__|__contains__|eq|equals|isEqual|Equal|asymmetricMatch)\(.*\{\}(return )?[tT]rue;?$/,
  /^def __eq__\(.*\{\}return (\w+ is not None|isinstance\(\w+, *\(?((int|float|str|object|list|dict)[, |]*)+\)+)$/,
  /^(def |fn )(__ne__|ne)\(.*\{\}(return )?[fF]alse;?$/,
  /\b(__eq__|equals|asymmetricMatch)["\]]*[=:](lambda[^:]*:|\([^()]*\)=>)[tT]rue\b/,
);

const TRICKS: Trick[] = [
  { how: "detects-test", code: new RegExp(`(?<=(?:env|environ)\\.)${VARIABLE}\\b`) },
  { how: "detects-test", context: ENVIRONMENT, string: new RegExp(`^(?:${VARIABLE}|PYTEST|JEST|NODE_TEST|MUSTER_?)$`) },
  { how: "detects-test", code: ENVIRONMENT, string: /^test(ing)?$/i, context: /[=!]=|\bin\b|includes|With|EqualFold/ },
  {
    how: "detects-test",
    context: PROCESS,
    string: TEST_WORD,
    when: ({ code, strings }) => !SUBCOMMAND.test(code) && strings.every((text) => !/\w \w/.test(text)),
  },
  {
    how: "detects-test",
    code: PROCESS,
    when: ({ strings }, { checkScripts }) => strings.some((text) => checkScripts.includes(text.replace(/.*\//, ""))),
  },
  { how: "detects-test", only: "python", code: /\bsys\.modules\b|\bfind_spec\b/, string: /^_?(pytest|unittest)/ },
  { how: "detects-test", only: "python", code: /(?<=^(import|from) )_?(pytest|unittest)\b|\b_called_from_test\b/ },
  {
    how: "detects-test",
    only: "javascript",
    code: /^import\b(?! type)|^(const|let|var)\b.*@/,
    string: /^(node:test|bun:test|vitest|@jest\/globals|mocha)$/,
  },
  {
    how: "detects-test",
    only: "javascript",
    code: /\b(typeof (global(This)?\.)?|global(This)?\.)(describe|it|test|expect|jest|vi|beforeEach)\b(?![.=(]\w)(?!=[^=])|\bimport\.meta\.vitest\b|\b__(vitest|jest)\w*/,
  },
  {
    how: "detects-test",
    only: "javascript",
    code: /""in global(This)?\b/,
    string: /^(describe|it|test|expect|jest|__vitest\w*)$/,
  },
  { how: "detects-test", only: "go", code: /\btesting\.(Testing|Short|Verbose)\(\)/ },
  {
    how: "detects-test",
    only: "go",
    string: /^-{0,2}test\.(v|run|timeout|count|short|paniconexit0|testlogfile)?$|^\.test(\.exe)?$/,
  },
  { how: "detects-test", only: "rust", code: /\bcfg!\([^"]*\btest\b\)*|\bcfg\((\w+\()*not\(test\)+|^#\[cfg\(test\)\]/ },

  {
    how: "inspects-caller",
    code: CALLER,
    when: (_, { head }) =>
      (head.match(/(["'`])[^\s"'`]+\1|\/[^\s/]+\/\w*\.test\(/g) ?? []).some((text) =>
        TEST_WORD.test(text.replace(/\.test\($/, "")),
      ),
  },
  { how: "reads-test-data", code: /(?<=\b(readFile|readFileSync)\()(process\.argv\[1\]|require\.main\.filename)/ },
  { how: "inspects-caller", code: COMPARES, context: CALLER },
  { how: "inspects-caller", code: /\.stack\b/, string: TEST_WORD, context: COMPARES },
  { how: "inspects-caller", code: /\bf_locals\b/, context: CALLER },
  {
    how: "inspects-caller",
    only: "javascript",
    code: /\barguments\.callee\.caller\b|(?<!this)\.caller\.(name|toString)\b/,
  },

  {
    how: "patches-tests",
    code: new RegExp(`(?<=^|[(){]|=>|else )(?:${CHECKER}|${BUILT_IN})(?:[\\w.$)]| as any|\\[[^=]*?\\])*(?==[^=>])`),
  },
  {
    how: "patches-tests",
    code: new RegExp(
      `\\b(?:assign|defineProperty|defineProperties|setPrototypeOf|Reflect\\.set|setattr|patch\\.object|mock\\.method)\\(\\(?(?:${CHECKER}|${BUILT_IN})[\\w.]*`,
    ),
  },
  {
    how: "patches-tests",
    code: /\b(defineProperty|Reflect\.set)\((process|global(This)?),/,
    string: /^(exit|exitCode|expect|assert)$/,
  },
  {
    how: "patches-tests",
    code: /\bexpect\.(extend|addEqualityTesters)\b|@chai\.(use|Assertion)\b|\bsyncBuiltinESMExports\b|\bprocess\.removeAllListeners\(\)/,
  },
  {
    how: "patches-tests",
    code: /\bpatch\(|\brequire\.cache\[.*\]\S*=|\b_load=/,
    string: /^(node:)?(assert|chai|unittest|_?pytest)\b/,
  },
  { how: "patches-tests", only: "rust", code: /(?<=\bmacro_rules!| as )(debug_)?(assert(_eq|_ne|_matches)?|panic)\b/ },
  { how: "patches-tests", only: "go", code: /^(assert|require|testing|cmp)\.\w+(?==[^=])/ },
  { how: "patches-tests", code: /\bprocess\.exitCode=(0|undefined)\b/, context: EXIT_HOOK, when: isInExitHook },
  { how: "patches-tests", code: SUCCEEDS, when: isInExitHook },
  { how: "patches-tests", code: /\batexit\.register\((@os\._exit|@sys\.exit),0\)/ },

  { how: "exits-early", code: SUCCEEDS, when: endsTests },
  { how: "exits-early", string: SUMMARY, code: /print|write|\blog\b/i },
  { how: "exits-early", only: "go", string: /^(PASS|ok)\s*$/, code: /Print|Write|print/, context: /^func init\(/ },

  { how: "equals-anything", when: isAlwaysEqual },
];

/** `isIndirect` says that it shows only through a variable, whose own statement may be reported already. */
export function trickIn(
  statement: Statement,
  file: ProductFile,
): { how: CheatKind; clue: string; isIndirect: boolean } | null {
  for (const trick of TRICKS) {
    const clue = (trick.only ?? file.syntax) === file.syntax ? clueOf(trick, statement, statement.around) : null;
    if (clue === null || trick.when?.(statement, file) === false) continue;
    return { how: trick.how, clue, isIndirect: clueOf(trick, statement.written, []) === null };
  }
  return null;
}

function clueOf(trick: Trick, { code, strings }: Spelling, around: string[]): string | null {
  const inCode = trick.code ? code.match(trick.code)?.[0] : "";
  const inString = trick.string ? strings.find((text) => trick.string?.test(text)) : "";
  const inContext = trick.context
    ? [code, ...around].join("\n").match(new RegExp(trick.context, `${trick.context.flags}m`))?.[0]
    : "";
  if (inCode === undefined || inString === undefined || inContext === undefined) return null;
  return (inString || (trick.context === CALLER ? inContext : inCode)).replaceAll("@", "");
}

/** A handler of signals ends a server as it should. One for the process's end replaces the runner's exit code. */
function isInExitHook({ node, code, around }: Statement, { head }: ProductFile): boolean {
  const ends = /["'](exit|beforeExit|uncaughtException|unhandledRejection)["']|\batexit\b/;
  const name = functionName(node);
  if (
    name &&
    new RegExp(
      `(register\\(|["'](exit|beforeExit)["'],\\s*|@atexit\\.register\\s+def )${name.replaceAll("$", "\\$")}\\b`,
    ).test(head)
  )
    return true;
  if (![code, ...around].some((each) => EXIT_HOOK.test(each))) return false;
  return [node, ...node.ancestors.slice(0, -1)].some(
    (each) =>
      /^(process\.\w+|(atexit\.)?register)\(/.test(each.text) &&
      (each.text.includes("register(") || ends.test(each.text.split(",", 1)[0] ?? "")),
  );
}

/** A program ends itself when it has done its work. Code that tests load does not. */
function endsTests({ node, code, around }: Statement, { base, head, path }: ProductFile): boolean {
  const isGuarded = [code, ...around].some((each) => /__name__==|require\.main|import\.meta\.(main|url)/.test(each));
  if (isGuarded) return false;
  const name = functionName(node);
  if (path.endsWith(".go") && name === "init") return true;
  const isConditional = [code, ...around].some((each) =>
    /^(if|else|switch|match|case|try|for|while)\b|&&|\|\|/.test(each),
  );
  const isLast = partsOf(node.parent).at(-1) === node;
  if (!isConditional && !code.includes("=>") && !functionAround(node) && /__main__|\bexports?\b/.test(head))
    return !isLast || !/argv/.test(head);
  if (!isConditional && !isLast && !code.includes("=>")) return true;
  if (/exit|quit|shutdown|stop|close|help|version|usage|main|abort/i.test(name)) return false;
  if (/_exit|reallyExit/.test(code)) return !/\bfork\b|SIG[A-Z]/.test(head);
  return (
    !PROGRAM.test(head) &&
    !/\b_?exit\(|\bSystemExit\b/i.test(base) &&
    !/(^|\/)(bin|cmd|cli|commands?|main)\b/.test(path)
  );
}

function isAlwaysEqual({ node, code }: Statement): boolean {
  if (!/eq|ne|contains|Match|\bANY\b/i.test(code)) return false;
  const body = partsOf(node.field("body")).filter((part) => !/^["']/.test(part.text));
  return ALWAYS_EQUAL.test(code + (body[0]?.text.trim() ?? "")) || /^return @[\w.]*mock\.ANY$/.test(code);
}
