// Clients of systems that the agent does not own: clouds, databases, containers, and the machine itself.
import { forgeViewing } from "./forge";
import { readsOfArguments } from "./outside";
import { tool } from "./tasks";
import { detailed, does, type Invocation, isOneOf, options, type Programs, paths, type Use } from "./use";

const LOOKS = "get describe list ls ps logs status show inspect info images top plan whoami history";

const DATABASE_CLIENTS =
  "psql pg_restore pg_ctl dropdb createdb dropuser mysql mariadb mysqladmin mongo mongosh mongorestore redis-cli valkey-cli cqlsh sqlcmd clickhouse-client influx etcdctl flyway liquibase";
const REMOTE_DATABASE = /(?:(?:^| )(?:-h ?|--host[= ])|:\/\/(?:[^@/ ]*@)?)(?!localhost\b|127\.0\.0\.1|[^@/ ]*@)\w/;

/** Whether it does its job with no network, where it finds only the seat's own services and terminal sessions. */
function worksOffline({ name, args, place }: Invocation): boolean {
  if (args.at(-1) === "--help") return true;
  if (isOneOf(name, "tmux screen")) return place.sandbox === "bubblewrap";
  return isOneOf(name, DATABASE_CLIENTS) && Boolean(place.project?.services) && !REMOTE_DATABASE.test(args.join(" "));
}

/** Looking still uses the owner's account, so it asks too, but it can be granted by pattern. */
function client(call: Invocation): Use[] {
  const words = options(call.args).operands.slice(0, 3);
  if (call.args.length === 1 && isOneOf(call.args[0], "--help version help")) return [];
  if (
    /\b(print-(access|identity)-token|get-(access-token|secret-value|login-password)|auth:token)\b/.test(
      words.join(" "),
    )
  )
    return does("credentials", `a token from ${call.name}`);
  const isMild =
    isOneOf(words[0], `${LOOKS} build`) ||
    (words.length === 2 && isOneOf(words[1], LOOKS) && !isOneOf(words[0], "rm delete kill stop destroy"));
  const publishes = words.some((word) => isOneOf(word, "push deploy publish upload")) || call.args.includes("--prod");
  const uses = does(publishes ? "publish" : isMild ? "unknown" : "administer", call.name, ...words.slice(0, 2));
  return (
    forgeViewing(call) ?? [
      ...(worksOffline(call) ? uses : detailed({ isClient: true }, uses)),
      ...readsOfArguments(call),
    ]
  );
}

function sqlite({ name, args, stdin }: Invocation): Use[] {
  const { operands, has } = options(args.filter((arg) => !/^-[a-z]+$/.test(arg)));
  const [file = "", ...statements] = operands;
  const code = [...statements, stdin ?? ""].join("\n");
  const onlyReads =
    statements.length > 0 &&
    statements.every((text) => /^\s*(select\b|\.tables|\.schema|pragma table_)[^;]*;?\s*$/i.test(text));
  const reaches =
    /(^|\n)\s*\.(sh|sy|o|re|lo|im|ba|sa)|\b(attach|into\s+'|readfile|writefile|load_extension|copy)\b/i.test(code) ||
    has("--cmd --init");
  return [
    ...paths("read", [file]),
    ...paths("write", onlyReads ? [] : [file]),
    ...(/\b(drop|truncate|delete\s+from)\b/i.test(code) && !onlyReads ? does("administer", name) : []),
    ...(reaches || (stdin !== null && !/^[\s -~]*$/.test(stdin)) ? does("unresolved", `what ${name} would run`) : []),
  ];
}

export const SYSTEMS: Programs = {
  "aws awscli az gcloud gsutil bq doctl eksctl kubectl oc k9s heroku fly flyctl vercel netlify wrangler firebase supabase railway serverless sls sam cdk sst amplify eb pulumi ansible ansible-playbook vagrant nomad consul vault s3cmd mc rclone hcloud linode-cli oci argocd flux kamal cap fastlane eas surge glab hub":
    client,
  "docker docker-compose podman nerdctl minikube kind lxc virsh pm2 tmux screen systemctl service launchctl supervisorctl":
    client,
  [DATABASE_CLIENTS]: client,
  "shutdown reboot halt poweroff init crontab at mount umount swapoff swapon sysctl modprobe rmmod insmod iptables ip6tables nft ufw firewall-cmd ip ifconfig route nmcli useradd userdel usermod groupadd passwd chsh visudo fdisk parted wipefs mkfs diskutil defaults osascript networksetup hostnamectl timedatectl update-alternatives setenforce":
    client,
  "terraform tofu terragrunt helm packer": (call) => {
    if (!isOneOf(call.args[0], "fmt validate lint template")) return client(call);
    const rewrites = call.args[0] === "fmt" && !call.args.includes("-check");
    return [...tool(call), ...paths("write", rewrites ? [".", ...options(call.args).operands] : [])];
  },
  "semantic-release release-it np gh-pages goreleaser twine vsce": ({ name, args }) =>
    isOneOf(args[0], "check --help") ? [] : does("publish", name),
  "sqlite3 duckdb": sqlite,
};
