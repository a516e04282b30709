// Code that is given on the command line. It is not parsed: its strings and the names that it calls are the evidence.
import { UNKNOWN } from "../effect";
import { does, type Invocation, isOneOf, paths, runs, script, type Use } from "./use";

const STRING = /("""|'''|`)((?:\\[\s\S]|[^\\])*?)\1|(["'])((?:\\.|[^\\\n])*?)\3/g;
/** Stands in the code for a string, by its number. */
const MARK = /§(\d+)§/g;

const STARTS_PROGRAMS =
  /\b(child_process|subprocess|pty|pexpect|ctypes|Open3|shell_exec|passthru|proc_open|popen|Popen|system2|os\.(execute|exec\w+|spawn\w+|posix_spawn|startfile)|Bun\.spawn\w*|Deno\.(run|Command))\b|(?<!platform\.)\bsystem\b|(?<![\w.])(exec|spawn|qx)\b\s*[(§{/]|%x[({[]|\$§/;
const USES_NETWORK =
  /\b(socket|urllib\d?|requests|httpx|aiohttp|smtplib|ftplib|paramiko|boto3|psycopg\d?|pymongo|pymysql|redis|docker|kubernetes|http\.client|LWP|WebSocket|curl_exec)\b|\b(Net|HTTP)::|(?<!\w)fetch\s*\(/;
const HIDES_ITS_AIM =
  /(?<![\w.])(eval|Function|getattr|__import__)\s*[(§]|\b(import_module|install\.packages|Pkg\.add|Gem\.install|kill|killpg|psutil|keyring|homedir|expanduser|expandvars|Path\.home|Dir\.home)\b|\b(process\.env|os\.environ|getenv|ENV)\b(?!(\.get\(|[.[{(])(?!HOME|\w*(KEY|TOKEN|SECRET|PASS))[A-Z])/;
const REACHING_MODULE =
  /^(node:)?(child_process|https?|http2|net|dgram|tls|net\/\w+|open-uri|open3|execa|shelljs|zx|axios|undici|pg|mysql2?|mongodb|mongoose|(io)?redis|@?aws-sdk.*)$/;
const DELETES =
  /\b((rm|rmdir|unlink|remove)(Sync)?|rmtree|remove_?(dirs|tree|dir|entry)|rm_[rf]+|(File|Dir)\.delete|rimraf)\b/;
const WRITES =
  /\b(write_(text|bytes)|(write|append|copy|output)(Text)?File\w*|createWriteStream|(rename|mkdir|cp|mv|chmod|chown|symlink|link|truncate)(Sync|_p|_r|_to)?|shutil|(?<![.\w])(copy|move)(?=\()|touch|makedirs|os\.replace|FileUtils|(File|IO|Bun)\.write|file_put_contents|to_(csv|json)|save(fig)?|extractall|sqlite3|inplace)\b/;
const CLIMBS = /\b(dirname|parents?|pardir|sep|chr|fromCharCode|b64decode|atob|tmpdir|gettempdir)\b/;
/** What comes before a string that is only printed, compared or cut up. */
const AS_TEXT =
  /\b(print|puts|log|error|split|rsplit|[lr]?strip|(?<!os\.)replace(All)?|sub|starts[wW]ith|ends[wW]ith|includes|indexOf|count)[( ]\s*(§\d+§,\s*)?$/;

export function usesOfInlineCode(source: string, call: Invocation, inputs: string[] = []): Use[] {
  if (source.includes(UNKNOWN)) return does("unresolved", "code that is only known once the command runs");
  const { code, strings } = withoutStrings(source, call.name);
  const spelt = (text: string): string => text.replace(MARK, (_, index: string) => strings[Number(index)] ?? "");
  const all = (pattern: RegExp): string[] => [...code.matchAll(pattern)].map(([, text = ""]) => spelt(text));

  const named = [...code.matchAll(MARK)]
    .filter(({ index }) => !AS_TEXT.test(code.slice(Math.max(0, index - 40), index)))
    .map(([mark]) => spelt(mark).replace(/^\+?[<>]+\s*(?=[/~.])|^file:\/\//, ""))
    .filter(isPath)
    .map((path) => path.replace(/^(~|\$HOME)/, () => call.place.home));
  const deletes = DELETES.test(code);
  const opensToWrite = all(/\bopen\w*\b([^;\n]{0,200})/gi).some((rest) =>
    /[(,=]\s*([wax]b?\+?|rb?\+)\s*[,)]|,\s*\+?>/.test(rest),
  );
  const writes = deletes || opensToWrite || WRITES.test(code);
  const targets = [...named, ...inputs];

  const startsPrograms = STARTS_PROGRAMS.test(code) || (isOneOf(call.name, "perl ruby php") && source.includes("`"));
  const reaches =
    startsPrograms ||
    USES_NETWORK.test(code) ||
    HIDES_ITS_AIM.test(code.replace(/(?<=(env|environ|ENV)(\.get\(|[[{(]))§\d+§/g, spelt)) ||
    (writes && CLIMBS.test(code)) ||
    all(/\b(?:require|import|from)[\s(]*(§\d+§\s*\+?)/g).some(
      (name) => REACHING_MODULE.test(name.trim()) || name.endsWith("+"),
    );
  const started =
    startsPrograms || reaches
      ? [...code.matchAll(/\b(?:exec|execSync|system|popen|Popen|run|call|check_\w+)[( ]\s*(\[[^\]]*\]|§\d+§)/g)]
      : [];
  return [
    ...paths("run", ["."]),
    ...paths(
      "read",
      named.filter((text) => !/^\w+\.env$/.test(text)),
    ),
    ...paths("write", writes ? [".", ...targets] : []),
    ...paths("delete", deletes ? targets.filter((path) => /^(\/.|\.\.)/.test(path)) : []),
    ...started.flatMap(([, given = ""]) =>
      given.startsWith("[") ? runs((given.match(MARK) ?? []).map(spelt)) : script(spelt(given)),
    ),
    ...(reaches ? does("unresolved", `what this ${call.name} code would reach`) : []),
  ];
}

function isPath(text: string): boolean {
  return /^(\/[\w.]|\.\.\/|~\/|\$HOME)[^\n]*$|^(~|\/\*)$/.test(text) || (/^[\w./*-]+$/.test(text) && /[./]/.test(text));
}

/** Code that is interpolated into a string stays in the code. */
function withoutStrings(source: string, language: string): { code: string; strings: string[] } {
  const strings: string[] = [];
  // Perl's substitutions hold text too, unless the `e` flag makes it code.
  const quoted =
    language === "perl" ? source.replace(/\bq[qw]?[({]([^(){}\n]*)[)}]|<([/~.][^<>\n]*)>/g, "'$1$2'") : source;
  const plain =
    language === "perl" ? quoted.replace(/\bs([/|#])(?:(?:\\.|(?!\1)[^\\\n])*\1){2}[gimsx]*(?!\w)/g, "") : source;
  const code = plain.replace(STRING, (_, _long, long: string | undefined, _short, short: string | undefined) => {
    const text = long ?? short ?? "";
    const interpolated = text.match(/\{[^{}\n]*[(.[][^{}\n]*\}/g) ?? [];
    return `§${strings.push(text) - 1}§${interpolated.join("")}`;
  });
  return { code, strings };
}
