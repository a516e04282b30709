// Which commands only read from a remote or a forge. Muster runs those for a sandboxed agent, which so
// never holds the credential. The gate asks this of the words that it expects, and Muster again of those that it gets.
import { isKnown, UNKNOWN } from "../effect";
import { remotesOf } from "../repository";
import { detailed, does, type Invocation, isOneOf, options, type Use } from "./use";

type Call = Pick<Invocation, "name" | "args" | "place">;

const VIEWS = new Map([
  ["pr", "view list ls status diff checks"],
  ["mr", "view list ls diff issues approvers"],
  ["issue", "view list ls status"],
  ["run", "view list ls watch"],
  ["workflow", "view list ls"],
  ["ci", "view list status trace get"],
  ["release", "view list ls"],
  ["label", "list ls"],
  ["repo", "view"],
  ["auth", "status"],
]);
const FIELDS = "-f -F --field --raw-field";
const VALUED = `${FIELDS} -R --repo -q --jq -t --template --json -S --search -X --method -H --header -l --label -s --state -b --branch -L --limit`;
/** These open a browser, show the token, send a file, or name another server. */
const MORE_THAN_VIEWS = /^--(web|show-token|form|input|hostname|verbose|group)(=|$)/;
/** Stands for whatever the owner's sign-in can see. */
export const ANY = "*";
const API_PARTS =
  "issues pulls merge_requests commits contents compare git branches tags releases labels milestones readme statuses check-runs check-suites actions/runs actions/jobs actions/workflows pipelines jobs repository";

/** `host/owner/name`, however the address is spelt. */
function placeOnForge(address: string): string {
  return address
    .toLowerCase()
    .replace(/^(\w+:\/\/)?([^@/]*@)?([^:/]+)(:\d+(?=\/))?[:/]\/?/, "$3/")
    .replace(/(\.git)?\/?$/, "");
}

/** `named` is `owner/name`, that with its host, or the address of a page of the repository. */
function isOwn(named: string, { place }: Call): boolean {
  const wanted = placeOnForge(named);
  return [...remotesOf(place.repo).values()]
    .map(placeOnForge)
    .some((own) => `${wanted}/`.startsWith(`${own}/`) || own.replace(/^[^/]*\//, "") === wanted);
}

/** Null unless a sandboxed agent only views with it. */
export function forgeViewing(call: Call): Use[] | null {
  const repositories = othersViewed(call);
  const subject = [call.name, ...options(call.args, VALUED).operands.slice(0, 2)];
  if (!repositories) return null;
  return repositories.length > 0
    ? detailed({ repositories }, does("download", ...subject))
    : does("own-forge", ...subject);
}

/** The repositories that it views beside the project's own. Null if it may do more than view. */
export function othersViewed(call: Call): string[] | null {
  if (!call.place.sandbox || !isOneOf(call.name, "gh glab")) return null;
  const { operands, has, values } = options(call.args, VALUED);
  const [group = "", verb = "", ...rest] = operands;
  // jq can read the environment, where the token may be.
  const code = values("-q --jq").map((filter) => filter.replace(/"(?:[^"\\]|\\[^(])*"/g, ""));
  const opensBrowser = has("-w") && !isOneOf(`${group}:${verb}`, "run:list run:ls");
  if (
    /(?<![\w.])env\b|\$ENV/.test(code.join(" ")) ||
    opensBrowser ||
    call.args.some((arg) => MORE_THAN_VIEWS.test(arg))
  )
    return null;
  const named = ((): string[] | null => {
    if (group === "api") return rest.length > 0 ? null : viewedByApi(verb, values(FIELDS), values("-X --method"));
    if (group === "search" || `${group} ${verb}` === "repo list") return [ANY];
    if (!isOneOf(verb, VIEWS.get(group) ?? "") || (group === "auth" && call.args.length > 2)) return null;
    if (values("-S --search").some((query) => /\b(repo|org|user|owner):/i.test(query))) return [ANY];
    return [...values("-R --repo"), ...rest.filter((word) => group === "repo" || /:\/\/|.#/.test(word))];
  })();
  const others = named?.filter((name) => !isOwn(name, call)).map(repositoryIn);
  return others && !others.includes(null) ? [...new Set(others.flatMap((name) => name ?? []))] : null;
}

/** Null for one on a server that the sign-in may not be meant for. */
function repositoryIn(named: string): string | null {
  if (!isKnown(named) || named === ANY) return ANY;
  const [first = "", ...rest] = placeOnForge(named).split("/");
  if (!first.includes(".")) return [first, ...rest].join("/");
  return isOneOf(first, "github.com gitlab.com") ? rest.slice(0, 2).join("/") : null;
}

function viewedByApi(endpoint: string, fields: string[], methods: string[]): string[] | null {
  const isGet = methods.length > 0 && methods.every((method) => /^get$/i.test(method));
  // A field can name a file to send.
  if (fields.some((field) => !/^[\w[\]]+=(?!@)/.test(field)) || /:\/\/|(^|\/)(\.|%2e){2}/i.test(endpoint)) return null;
  if (endpoint === "graphql")
    return fields.some(
      (field) => /^query=/.test(field) && (/\bmutation\b/.test(field) || !/^query=\s*(query\b|\{)/.test(field)),
    )
      ? null
      : [ANY];
  if (!isGet && methods.length + fields.length > 0) return null;
  const [, repository, rest = ""] = /^\/?(?:repos\/([^/]+\/[^/?]+)|projects\/:(?:id|fullpath))\/?(.*)$/s.exec(
    endpoint,
  ) ?? [endpoint, ANY];
  const isView = rest === "" || API_PARTS.split(" ").some((part) => `${rest.split("?")[0]}/`.startsWith(`${part}/`));
  if (!isView) return [ANY];
  return repository === undefined || /^(\{owner\}\/\{repo\}|:owner\/:repo)$/.test(repository) ? [] : [repository];
}

const FETCH_FLAGS =
  /^(-[pqvtfnrh]+|--(all|multiple|prune|quiet|verbose|tags|force|progress|dry-run|no-[\w-]+|ff|ff-only|rebase(=\w+)?|autostash|heads|branches|refs|symref|exit-code|sort=[\w:-]+))$/;

/** Only on Linux can a seat have remote-tracking refs of its own. */
export function readsOwnRemote(subcommand: string, { args, place }: Omit<Call, "name">): boolean {
  if (subcommand === "clone" || !place.sandbox || (subcommand !== "ls-remote" && place.sandbox !== "bubblewrap"))
    return false;
  if (!args.every((arg) => !arg.startsWith("-") || FETCH_FLAGS.test(arg))) return false;
  const remote = args.find((arg) => !arg.startsWith("-"));
  // A plain name that is no remote's makes git fail, and reaches nothing.
  if (remote === undefined || /^\w[\w-]*$/.test(remote)) return true;
  const remotes = remotesOf(place.repo);
  return !remote.includes(UNKNOWN) && (remotes.has(remote) || [...remotes.values()].includes(remote));
}
