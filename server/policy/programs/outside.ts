// Programs whose purpose lies beyond the workspace: the network, other processes, other users' rights, Muster itself.
import { UNKNOWN } from "../effect";
import { forgeViewing } from "./forge";
import { detailed, does, type Invocation, isOneOf, options, type Programs, paths, runs, type Use } from "./use";

const LOOPBACK = /^(https?:\/\/)?(localhost|127\.0\.0\.1|\[::1\])(:[^/@.]*)?([/?]|$)/;
const CURL_DATA = "-d -F --data --data-ascii --data-binary --data-raw --data-urlencode --json --form --form-string";
const CURL_WRITES =
  "-o -D -c --output --output-dir --dump-header --cookie-jar --stderr --trace --trace-ascii --etag-save";
/** Options whose value is no address. That of an option which is not listed is taken for one, and asks. */
const CURL_SETTINGS = `-b -w -m -u -A -e -r -C -z -y -Y --cookie --write-out --max-time --user --user-agent --referer --range --continue-at --time-cond --speed-time --speed-limit --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate --rate --keepalive-time --expect100-timeout --parallel-max --noproxy --oauth2-bearer --request-target --url-query --cacert --tls-max`;

function curl({ name, args }: Invocation): Use[] {
  const valued = `${CURL_DATA} ${CURL_WRITES} ${CURL_SETTINGS} -T -K -X -H -x --upload-file --request --header --url`;
  const { operands, has, values } = options(args, valued);
  const urls = [...operands, ...values("--url")];
  const sent = values(`${CURL_DATA} -H --header --url-query`).flatMap(
    (value) => /^(?:[\w-]*=?)[@<]([^;]+)/.exec(value)?.[1] ?? [],
  );
  const sends =
    has(`${CURL_DATA} -T --upload-file`) || values("-X --request").some((method) => !isOneOf(method, "GET HEAD"));
  const isDirect = !has("-x -K --proxy --config --resolve --connect-to --unix-socket");
  const isLocal = urls.every((url) => LOOPBACK.test(url)) && isDirect;
  return [
    ...paths("read", [
      ...sent,
      ...values("-T --upload-file"),
      ...urls.flatMap((url) => /^file:\/\/(.*)/.exec(url)?.[1] ?? []),
    ]),
    ...paths("write", [...values(CURL_WRITES).filter((path) => path !== "-"), ...(has("-O") ? ["."] : [])]),
    // A server on this machine need not be the agent's own.
    ...(isLocal && values("-X --request").includes("DELETE") ? does("unknown", name, "-X DELETE") : []),
    ...(isLocal ? [] : detailed(hostsIn(isDirect ? urls : []), does(sends ? "upload" : "download", name))),
  ];
}

function wget(call: Invocation): Use[] {
  const { operands, has } = options(call.args, "-O -o -P -U -T -t --header --user-agent --output-document");
  const sends = call.args.some((arg) => /^--(post|body|method)/.test(arg));
  const hosts = hostsIn(has("-i -e -H --input-file --execute --span-hosts") ? [] : operands);
  return [...detailed(hosts, does(sends ? "upload" : "download", call.name)), ...readsOfArguments(call)];
}

/** The hosts of these addresses, if each one's is known. */
export function hostsIn(urls: string[]): { hosts?: string[] } {
  const hosts = urls.flatMap((url) => /^(?:https?:\/\/)?([\w.-]+(?::\d+)?)(?:[/?#]|$)/i.exec(url)?.[1] ?? []);
  return hosts.length > 0 && hosts.length === urls.length ? { hosts: hosts.map((host) => host.toLowerCase()) } : {};
}

/** Whatever it is given might be a file that it sends. */
export function readsOfArguments({ args }: Invocation): Use[] {
  const words = args.map((arg) => arg.replace(/^(-[\w-]+=)?@?/, "")).filter((word) => /^[^-\s]\S*$/.test(word));
  return paths(
    "read",
    words.filter((word) => !word.includes(UNKNOWN)),
  );
}

/** Under bubblewrap, a seat's commands see no process but the seat's own. */
function signals({ name, place }: Invocation): Use[] {
  return does(place.sandbox === "bubblewrap" && name !== "xkill" ? "own-signal" : "signal", name);
}

export const OUTSIDE: Programs = {
  curl,
  wget,
  "ssh scp sftp ftp lftp tftp nc ncat netcat socat telnet sshpass ssh-copy-id mail mailx sendmail mutt http https httpie xh croc wormhole ngrok cloudflared":
    (call) => [...does("upload", call.name), ...readsOfArguments(call)],
  gh: (call) => {
    const [group, verb] = call.args;
    if (group === "auth" && (verb === "token" || options(call.args).has("-t --show-token")))
      return does("credentials", "GitHub's token");
    if (options(call.args).has("--help")) return [];
    return (
      forgeViewing(call) ?? [
        ...does(isOneOf(verb, "view list status diff checks") ? "download" : "upload", "gh", group, verb),
        ...readsOfArguments(call),
      ]
    );
  },
  "sudo sudoedit doas su pkexec run0 runuser gosu chroot nsenter": ({ name, args }) => [
    ...does("elevate", name),
    ...(isOneOf(name, "sudo doas pkexec run0") ? runs(options(args, "-u -g", true).operands) : []),
  ],
  kill: (call) =>
    call.args.every(
      (arg, index) =>
        arg.startsWith("%") || (index === 0 && arg.startsWith("-") && (call.args.length > 1 || arg === "-l")),
    )
      ? []
      : signals(call),
  "pkill killall killall5 skill xkill taskkill kill-port fkill": signals,
  fuser: (call) => (options(call.args).has("-k --kill") ? signals(call) : []),
  "gpg gpg2": (call) =>
    call.args.some((arg) => arg.startsWith("--export-secret"))
      ? does("credentials", "a private key")
      : [...detailed({ isClient: true }, does("unknown", call.name)), ...readsOfArguments(call)],
  "security secret-tool pass": ({ name }) => does("credentials", `the secrets that ${name} keeps`),
  "muster muster-control": () => does("muster", "muster"),
};
