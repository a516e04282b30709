// A program that the table does not have. It passes only when its arguments show local work and no sign of reach.
import { isKnown, UNKNOWN } from "../effect";
import { readsOfArguments } from "./outside";
import { tool } from "./tasks";
import { type Catalog, does, type Invocation, isOneOf, options, paths, runs, type Use } from "./use";

const DESTROYS =
  /\b(deploy|publish|release|push|upload|destroy|delete|del|rm|drop|purge|prune|wipe|erase|flush\w*|truncate|terminate|kill\w*|reset|uninstall)\b/i;
const REACHES =
  /\b(install|upgrade|login|logout|auth|sync|send|put|post|share|remove|stop|restart|apply|migrate|enable|disable|exec|ssh|clone|pull|fetch|download|global|system|remote|prod|production|host|server|url|force|secrets?|token|password|keys?|decrypt|export)\b/i;
const REACHING_NAME =
  /kill|nuke|sudo|do$|run$|^please$|^git-|paste|send|gist|ctl$|adm(in)?$|^mk|^ssh|sql|db$|deploy|publish|upload|cloud|mail|ftp|pass|key|vault|secret|crypt/;
const ADDRESS = /:\/\/|^[\w.-]+@[\w.-]+|^\d+\.\d+\.\d+\.\d+|\.(com|org|net|io|dev|internal)([:/]|$)/;
const LOOKS =
  "help version status list ls show info doctor check lint test validate verify scan analyze analyse typecheck";
const MAKES = "build compile bundle generate gen codegen fmt format fix";
const SOURCE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|cs|php|exs?|hs|lua|proto|s?css|vue|tex)$|^(\.\/)?(\.\.\.|src|lib|tests?)\/?$/;
const FILE = /^[^-\s]\S*\.[a-z*]\w{0,9}$/i;

/** Whether the words point beyond the workspace: an address, a path outside, or a verb such as `sync`. */
export function showsReach({ name, args }: Invocation): boolean {
  const words = args.flatMap((arg) => (arg.startsWith("-") ? arg.split(/=(.*)/s, 2) : [arg]));
  return (
    REACHING_NAME.test(name) ||
    words.some(
      (word) =>
        word === "-g" || word.includes(UNKNOWN) || ADDRESS.test(word) || /^(-\w)?[/~]|(^|\/)\.\.(\/|$)/.test(word),
    ) ||
    words.some((word) => !FILE.test(word) && !word.includes("/") && (DESTROYS.test(word) || REACHES.test(word)))
  );
}

export function unknownProgram(call: Invocation, catalog: Catalog): Use[] {
  // It may be a wrapper, so a command among its arguments is judged as if it ran.
  const at = call.args.findIndex((arg) => catalog.isWrappable(arg));
  const own = { ...call, args: at < 0 ? call.args : call.args.slice(0, at) };
  const wrapped = at < 0 ? [] : runs(call.args.slice(at));
  const { operands, has } = options(own.args);
  const [verb] = operands;

  if (!showsReach(own) && !isOneOf(call.args[at], "rm")) {
    const works = [...tool(own), ...(call.place.sandbox ? does("unfamiliar", call.name) : [])];
    if (has("--help --version") || isOneOf(verb, LOOKS) || at === 0) return [...works, ...wrapped];
    const makes =
      isOneOf(verb, MAKES) ||
      /lint|fmt$|format$/.test(call.name) ||
      (operands.length > 0 && operands.every((word) => SOURCE.test(word)));
    if (makes) return [...works, ...paths("write", [".", ...operands.filter((word) => FILE.test(word))]), ...wrapped];
  }
  const destroys = operands.slice(0, 3).find((word) => isKnown(word) && /^[\w:-]+$/.test(word) && DESTROYS.test(word));
  return [
    ...(destroys ? does("administer", call.name, destroys) : does("unknown", call.name)),
    ...readsOfArguments(own),
    ...wrapped,
  ];
}
