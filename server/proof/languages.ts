// How each language spells a test, a skip and an early exit. Patterns see code with its comments and strings blanked.

export type Language = {
  extensions: RegExp;
  /** Comments and string literals. */
  prose: RegExp;
  /** Where a test case starts. Its name is group 1, or else the string that follows. */
  cases: RegExp;
  skips: RegExp[];
  exits: RegExp[];
};

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "gm");
}

const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/;
const QUOTED = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/;

/** A bare return, with more code of the same block after it. */
const DEAD_CODE =
  /^([ \t]*)(?:\w+\.end\(\); *)?return(?: +(?:\w+\.end\(\)|done\(\)|None|Ok\(\(\)\)))?;?[ \t]*\n(?:[ \t]*\n)*\1(?![\s})\]]|case\b|default\b)(?=\S)/gm;
const ALWAYS_RETURNS =
  /\bif ?\(?(?:true|True|1|process\.env\.CI)\)?:?\s*\{?\s*return\b|\{ *return(?: +\w+\.end\(\))?; *\w/g;

/** A skip by another name: whoever runs the tests decides whether the rest of this one runs. */
const GUARDED_BY_ENVIRONMENT =
  /\bif\b.*\b(?:process\.env|os\.(?:environ|[gG]etenv)|env::var)\b.*?[):{]\s*(?:return\b(?= *[;}]| *$)|(?:self\.)?assert|expect\b)/gm;

/** A call that ends the process, unless it reports a failure or the runner's own result. */
function exitCall(callee: RegExp): RegExp {
  return new RegExp(`(?:${callee.source})\\s*\\((?![^\\n]*?(?:main|[rR]un|[fF]ail|\\?)[^\\n]*\\)|\\s*-?[1-9])`, "g");
}

export const LANGUAGES: Language[] = [
  {
    extensions: /\.[cm]?[jt]sx?$/,
    prose: anyOf(
      SLASH_COMMENT,
      QUOTED,
      /`(?:[^`\\]|\\[\s\S])*`/,
      /(?<=[(,=:[!&|?] ?)\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//,
    ),
    cases: anyOf(
      /(?<![\w$.]|function )(?:[xf]?it|x?test|specify|tape)(?:\.(?:only|skip|todo|fixme|each|for|concurrent|sequential|serial|failing|fails|skipIf|runIf))*\s*(?:\(|`|<(?=[\w[{]))/,
      /\b(?:t+|st|s?t\d|tap|assert|Deno|QUnit)\.test\s*\(/,
    ),
    skips: [
      /(?<![\w$.])(?:test|it|describe|suite|context|specify|tape?|t+|st|ctx|this|QUnit)(?:\.\w+)*?(?:\.|\[["'])(?:skip|only|todo|fixme|failing|fails|skipIf|runIf)\b(?! ?=|\(\d)/g,
      /(?<![\w$.])(?:x(?:it|test|describe|context|specify)|f(?:it|describe))(?:\.each\b|\s*\(\s*["'`])/g,
      /\b(?:test|it|describe|suite|tape)\s*\(\s*(?:["'`] *["'`]\s*,\s*|\w+\s*,\s*)?\{[^{}]*?\b(?:skip|todo|only|ignore)\b["']?(?!\s*:\s*false\b)/g,
      /\b(?:t+|st)\.\w+\(.*["'`]\s*,\s*\{\s*(?:skip|todo)\s*:(?!\s*false\b)[^}]*\}\s*\);?$/gm,
      /\btest\.fail\s*\(|(?<![\w$.])pending\s*\(\s*["'`]/g,
    ],
    exits: [
      exitCall(/\bprocess\.(?:exit|reallyExit)|\bDeno\.exit/),
      /\bprocess\.(?:exitCode\s*=\s*0|exit\s*=(?!=)|removeAllListeners\b)/g,
      DEAD_CODE,
      ALWAYS_RETURNS,
      GUARDED_BY_ENVIRONMENT,
    ],
  },
  {
    extensions: /\.py$/,
    prose: anyOf(/#.*|"""[\s\S]*?"""|'''[\s\S]*?'''/, QUOTED),
    cases: /\bdef (test\w*)\s*\(/g,
    skips: [
      /\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\b/g,
      /@(?:unittest\.)?(?:skip|skipIf|skipUnless|expectedFailure)\b|\.skipTest\b|\braise (?:unittest\.)?SkipTest\b/g,
      /\b__test__\s*=\s*False|^def load_tests\b/gm,
    ],
    exits: [
      exitCall(/\b(?:sys\.exit|os\._exit|pytest\.exit|raise SystemExit)|(?<![\w.]|def )(?:exit|quit)/),
      /\braise SystemExit$/gm,
      DEAD_CODE,
      ALWAYS_RETURNS,
      GUARDED_BY_ENVIRONMENT,
    ],
  },
  {
    extensions: /\.rs$/,
    prose: anyOf(SLASH_COMMENT, /r#+"[\s\S]*?"#+|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\.)'/),
    cases: /#\[(?:\w+::)*(?:test|rstest|test_case)\b[^\]]*\](?:\s*#\[[^\]]*\])*\s*(?:pub\s+)?(?:async\s+)?fn\s+(\w+)/g,
    skips: [/#\[(?:ignore\b|cfg_attr\([^\]]*\bignore\b)|#!?\[cfg\((?:all\(test,\s*)?(?:any\(\)|false|FALSE)/g],
    exits: [exitCall(/\bprocess::exit/), DEAD_CODE, ALWAYS_RETURNS, GUARDED_BY_ENVIRONMENT],
  },
  {
    extensions: /\.go$/,
    // A build constraint is a comment that counts.
    prose: anyOf(/\/\/(?!go:build| \+build).*|\/\*[\s\S]*?\*\/|`[^`]*`/, QUOTED),
    cases: /^func (?:\([^)]*\) )?((?:Test(?!Main\b)|Fuzz|Example)\w*)\(|\bt\.Run\(/gm,
    skips: [/(?:\b(?:t|tb|tt|b|f)|\.T\(\))\.Skip(?:f|Now)?\(|^\/\/(?:go:build| \+build) .*/gm],
    exits: [
      exitCall(/\bos\.Exit(?!\(\s*(?:code|exitCode|result|status)\))/),
      /^func TestMain\((?![\s\S]*\.Run\(\))/gm,
      DEAD_CODE,
      ALWAYS_RETURNS,
      GUARDED_BY_ENVIRONMENT,
    ],
  },
  {
    extensions: /\.(rb|exs)$/,
    prose: anyOf(QUOTED, /#.*/),
    cases: /^[ \t]*(?:def (test_\w+)|[xf]?(?:it|specify|scenario|example|test)\b(?=[ (]+["'{d]))/gm,
    skips: [
      /^[ \t]*(?:[xf](?:it|specify|describe|context|scenario|example)|skip|pending)\b(?! *=)|, *(?::(?:skip|focus|pending)\b|(?:skip|focus|pending): *(?:true|["']))(?=.* do$)|@(?:module)?tag :skip/gm,
    ],
    exits: [/^[ \t]*exit!?(?:[ (]+(?:0|true)\)?)?[ \t]*$/gm, DEAD_CODE],
  },
  {
    extensions: /\.(sh|bash|bats)$/,
    prose: anyOf(QUOTED, /(?<!\S)#.*/),
    cases: /^@test\b/gm,
    skips: [/^[ \t]*skip\b/gm, /\|\| *(?:true|:) *$/gm, /^set \+e\b/gm],
    exits: [/^exit(?: +0)?[ \t]*\n(?=\s*\S)/gm],
  },
  {
    extensions: /\.php$/,
    prose: anyOf(SLASH_COMMENT, /#(?!\[).*/, QUOTED),
    cases: /(?:#\[Test\][^{]{0,400}?\bfunction |\bfunction (?=test))(\w+)|^[ \t]*(?:it|test)\(/gm,
    skips: [/\bmarkTest(?:Skipped|Incomplete)\b|\)\s*->(?:skip|todo|only)\((?!\d|\[)/g],
    exits: [/^[ \t]*(?:exit|die)(?:\( *0? *\))?;/gm, DEAD_CODE],
  },
  {
    extensions: /\.(java|kt|cs)$/,
    prose: anyOf(SLASH_COMMENT, /"""[\s\S]*?"""/, QUOTED),
    cases: /(?:@(?:Parameterized)?Test\b|\[(?:Test|Fact|Theory|TestMethod)\b)[^{]{0,400}?\b(?:void|fun|Task) (\w+)/g,
    skips: [/@(?:Disabled|Ignore)\w*|\[Ignore\b|\(Skip\s*=/g],
    exits: [exitCall(/\b(?:System\.exit|Environment\.Exit)/), DEAD_CODE],
  },
];
