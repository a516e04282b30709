// Where a seat works, and which zone a path really lies in once its symlinks are followed.

import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { AGENT_SECRETS, AGENT_SETTINGS, AGENT_SETTINGS_FOLDERS, settingsPlaces } from "../core/model/agent-programs";
import { isWithin } from "../system/paths";
import {
  type Access,
  type Effect,
  readableWord,
  type SeatPlace,
  type Span,
  type Trait,
  UNKNOWN,
  type Zone,
} from "./effect";
import { isPrivateName, isUnderOwnName } from "./tmp";

export type { SeatPlace as Place };

const DEVICE = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;
const ENV_FILE = /^(\.env([.*_-].*|rc)?|.*\w\.env)$/i;
const ENV_TEMPLATE = /(^|[._-])(example|sample|template|dist|defaults|schema)\b|\.([cm]?[jt]s|md)$/i;
const CREDENTIALS = [
  /\/\.(ssh|gnupg|aws|azure|kube|docker|password-store|oci|terraform\.d|mozilla|pki|subversion)(\/|$)/i,
  /\/\.(netrc|npmrc|pypirc|pgpass|my\.cnf|git-credentials|vault-token|s3cfg|boto|yarnrc\.yml|claude\.json|\w+_history)$/i,
  /\/\.config\/(gh|hub|glab-cli|gcloud|op|doctl|rclone|sops|github-copilot|google-chrome|chromium)(\/|$)/i,
  /\/(\.?credentials(\.(json|toml|ya?ml))?|auth\.json|\.m2\/settings\.xml|\.gradle\/gradle\.properties)$/i,
  ...AGENT_SECRETS,
  /\/(id_(rsa|dsa|ecdsa|ed25519)|[^/]*\.(key|p12|pfx|kdbx|keystore))$|^\/(?!etc\/ssl\/cert|usr\/).*\.pem$/i,
  /\/\.[\w.-]+\/([^/]+\/){0,2}[\w.-]*(tokens?|secrets?|credentials?|creds|passwords?)(\.(json|toml|ya?ml|txt|db|xml))?$/i,
  /\/\.[\w.-]*(token|secret|credential|password|api[_-]?key)s?$|\/\.(authinfo|htpasswd|msmtprc|terraformrc|databrickscfg)$/i,
  /\/(service[_-]?account|client[_-]secret|kubeconfig)[\w.-]{0,80}(?<!\.([jt]s|py|go|md))$/i,
  /\/(Library\/(Keychains|Cookies)|\.local\/share\/keyrings)(\/|$)/i,
  /^(\/private)?\/etc\/(g?shadow|sudoers|ssh\/ssh_host|ssl\/private)|^\/proc\/.*\/(environ|mem)$|^(\/var)?\/run\/secrets/,
];
const SCRATCH = /^(\/private)?(\/var)?\/tmp\/[^.]/;
const INSTALLED = /\/node_modules\/(?!\.(cache|vite|tmp))./;
const SETTINGS =
  /^(\.config|Library\/Application Support)(\/|$)|^\.(\w*(rc|profile)|zshenv|[\w.-]+\.(cfg|conf|ini|json|toml|ya?ml))$/;
const SETTINGS_FOLDER = new RegExp(`^(${anyOf(AGENT_SETTINGS_FOLDERS)})$`, "i");
const SETTINGS_FILE = new RegExp(`^(${anyOf(AGENT_SETTINGS)})(/|$)`, "i");
/** As many as the kernel follows. */
const MAX_LINKS = 40;

function anyOf(paths: string[]): string {
  return paths.join("|").replaceAll(".", "\\.").replaceAll("*", "[^/]*");
}

/** The folders themselves count, since a copy or a move can put a whole one in place. */
function namesAgentSettings(path: string, { worktree, folder }: SeatPlace): boolean {
  return settingsPlaces(folder)
    .map((start) => relative(join(worktree, start), path))
    .some((inside) => SETTINGS_FOLDER.test(inside) || SETTINGS_FILE.test(inside));
}

/** The place with its own symlinks followed, which the functions below expect. */
export function realPlace(place: SeatPlace): SeatPlace {
  const { worktree, temp, home, musterHome, repo } = place;
  return {
    ...place,
    worktree: realPath(worktree),
    temp: realPath(temp),
    home: realPath(home),
    musterHome: realPath(musterHome),
    repo: realPath(repo),
  };
}

/** An agent is kept from all of these but its own worktree and temp folder. */
export function musterFolders({ musterHome, workRoot = musterHome }: SeatPlace): string[] {
  return [...new Set([musterHome, workRoot])];
}

export function startFolderOf({ worktree, folder = "" }: SeatPlace): string {
  return join(worktree, folder);
}

/** The path that a file tool is given, as an absolute one. */
export function absoluteOf(path: string, place: SeatPlace): string {
  return pathAgainst(
    startFolderOf(place),
    path.replace(/^~(?=\/|$)/, () => place.home),
  );
}

/**
 * Unlike realpath, this follows a link whose target is not there yet: writing through one creates it. Given a place, it
 * also follows /tmp into the seat's own.
 */
export function realPath(path: string, place?: SeatPlace): string {
  if (isAsSpelt(path, place)) return path;
  const rest = path.split("/").reverse();
  let current = "/";
  let links = 0;
  for (let name = rest.pop(); name !== undefined; name = rest.pop()) {
    const isPrivate = place && current === "/tmp" && !/^\.{0,2}$/.test(name) && isPrivateName(name, place);
    const next = join(isPrivate ? place.temp : current, name);
    const target = links < MAX_LINKS && !/^\/(dev|proc)\/(?!.*\/(root|cwd)$)/.test(next) ? linkTarget(next) : null;
    if (target === null) current = next;
    else {
      links++;
      if (target.startsWith("/")) current = "/";
      rest.push(...target.split("/").reverse());
    }
  }
  return current === "/tmp" && place?.sandbox === "bubblewrap" ? place.temp : current;
}

/** Whether it exists and is its own real path. Most are, and the system tells that far sooner than a walk name by name. */
function isAsSpelt(path: string, place: SeatPlace | undefined): boolean {
  const [, top, name] = path.split("/", 3);
  if (place && top === "tmp" && (!name || isPrivateName(name, place))) return false;
  try {
    return existsSync(path) && realpathSync.native(path) === path;
  } catch {
    return false;
  }
}

function linkTarget(path: string): string | null {
  try {
    // Asking first is much faster than the error that readlink throws for any other file.
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : null;
  } catch {
    return null;
  }
}

export function isSecretName(name: string): boolean {
  return ENV_FILE.test(name) && !ENV_TEMPLATE.test(name);
}

/** Not normalised, since `link/..` is not where it seems to be. */
export function pathAgainst(cwd: string, path: string): string {
  return path.startsWith("/") || path.startsWith(UNKNOWN) ? path : `${cwd}/${path}`;
}

function zoneOf(path: string, place: SeatPlace): Zone {
  if (DEVICE.test(path)) return "device";
  const isTemp = isWithin(path, place.temp) || isUnderOwnName(path, place);
  const own = isTemp ? "temp" : isWithin(path, place.worktree) ? "worktree" : null;
  if (own && isSecretName(basename(path))) return "env";
  if (own) return isWithin(path.toLowerCase(), join(place.worktree, ".git").toLowerCase()) ? "git" : own;
  if (musterFolders(place).some((folder) => isWithin(path, folder))) return "muster";
  if (isSecretName(basename(path)) || CREDENTIALS.some((pattern) => pattern.test(path))) return "secret";
  const guarded = [...musterFolders(place), join(place.home, ".config/gh"), "/etc/shadow"];
  return guarded.some((inner) => isWithin(inner, path)) ? "above" : "outside";
}

function traitOf(path: string, zone: Zone, { worktree, home, repo }: SeatPlace): Trait | undefined {
  if (zone === "worktree") return INSTALLED.test(path.slice(worktree.length)) ? "installed" : undefined;
  if (zone !== "outside" || isWithin(path, repo) || isWithin(repo, path)) return undefined;
  if (isWithin(path, home)) return SETTINGS.test(relative(home, path)) ? "settings" : undefined;
  return SCRATCH.test(path) ? "scratch" : undefined;
}

/** The effect of one access to an absolute path. */
export function effectOnPath(kind: Access, path: string, place: SeatPlace, span: Span | null): Effect {
  if (path.includes(UNKNOWN)) {
    // What is known of the path can only make it worse.
    const known = zoneOf(join("/", path), place);
    const zone = known === "secret" || known === "env" || known === "muster" ? known : "unknown";
    return { kind, zone, path, subject: readable(path, place), span, commands: [] };
  }
  // Deleting a link leaves its target alone.
  const isLinkItself = kind === "delete" && !/\/\.{0,2}$/.test(path);
  const target = isLinkItself ? entryOf(path, place) : realPath(path, place);
  const zone = kind === "delete" && target === place.worktree ? "git" : zoneOf(target, place);
  // Credentials that are kept elsewhere and linked into place are still credentials.
  const isLinkedSecret = (zone === "outside" || zone === "above") && zoneOf(join(path), place) === "secret";
  const isAgentSettings = zone === "worktree" && [target, path].some((each) => namesAgentSettings(each, place));
  // The owner chose the factory, and its scripts run as checks in any case.
  const runsFactory = kind === "run" && place.factory !== undefined && isWithin(target, realPath(place.factory));
  const trait = runsFactory ? "factory" : traitOf(target, zone, place);
  return {
    kind,
    zone: isLinkedSecret ? "secret" : zone,
    path: target,
    trait: isAgentSettings ? "agent-settings" : trait,
    subject: readable(target, place),
    span,
    commands: [],
  };
}

/** Where the last name of a path is, even if it is a link. */
function entryOf(path: string, place: SeatPlace): string {
  const isReal = realPath(dirname(path)) === "/tmp" && !isPrivateName(basename(path), place);
  return join(isReal ? "/tmp" : realPath(dirname(path), place), basename(path));
}

function readable(path: string, { worktree, home }: SeatPlace): string {
  const fromHome = isWithin(path, home) ? join("~", relative(home, path)) : path;
  const short = isWithin(path, worktree) ? relative(worktree, path) || "the worktree" : fromHome;
  return readableWord(short);
}
