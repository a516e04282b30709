// Git. A worktree's files, index and branch are the seat's; config, stash, tags and other branches are the owner's too.
import { basename } from "node:path";
import { isKnown, SOME, UNKNOWN } from "../effect";
import { isSecretName } from "../place";
import { hasIdleBranch } from "../repository";
import { readsOwnRemote } from "./forge";
import { namesUnder } from "./readers";
import {
  does,
  type Invocation,
  isOneOf,
  options,
  type Programs,
  paths,
  prints,
  runs,
  script,
  type Use,
  within,
} from "./use";

const SHOWS_CONTENT = "diff show log blame annotate grep cat-file diff-tree diff-index range-diff whatchanged";
const LOOKS = `${SHOWS_CONTENT} status shortlog describe rev-parse rev-list ls-files ls-tree merge-base name-rev show-ref for-each-ref check-ignore check-attr count-objects cherry show-branch hash-object fsck verify-commit verify-tag merge-tree diff-files patch-id check-ref-format var version help`;
const CHANGES =
  "add stage rm mv commit restore reset revert merge rebase cherry-pick apply am clean update-index format-patch bisect";
const SHARES = "update-ref gc prune repack replace filter-branch filter-repo maintenance pack-refs sparse-checkout";
const SAFE_SETTING =
  /^(user\.|color\.|advice\.|init\.|core\.(quotepath|autocrlf)|commit\.gpgsign|diff\.(noprefix|renames))|^core\.(pager|editor)=(cat|true|)$/i;

const FILE_NAME = /\.[a-z]\w*$|\*/;
/** The branch that this worktree was on before, which is the seat's own unless the owner allowed another. */
const PREVIOUS = "- @{-1}";

const LOOKED = paths("list", ["."]);
const CHANGED = paths("write", ["."]);
const SHARED = paths("git-state", ["."]);

/** Subcommands that only look when given one of these words, and otherwise change shared state. */
const LISTINGS: Record<string, (string | undefined)[]> = {
  stash: ["list", "show"],
  worktree: ["list"],
  notes: [undefined, "list", "show"],
  lfs: ["ls-files", "status", "version"],
  remote: [undefined, "show", "get-url"],
  submodule: [undefined, "status", "summary"],
};

function git(call: Invocation): Use[] {
  const { operands, values, has } = options(call.args, "-C -c --git-dir --work-tree", true);
  const [subcommand, ...args] = operands;
  const settings = values("-c").filter((setting) => !SAFE_SETTING.test(setting));
  const isRedirected = settings.length > 0 || has("--git-dir --work-tree --exec-path --config-env");
  return [
    ...(isRedirected ? does("unresolved", "what git would do with these settings") : []),
    ...within(values("-C"), subcommand ? subcommandUses(subcommand, { ...call, args }) : []),
  ];
}

function subcommandUses(subcommand: string, call: Invocation): Use[] {
  const { operands, has, values } = options(
    call.args,
    "-m -F --message --file --grep --author --format --output --sort --onto -X --strategy",
  );
  if (call.args.length === 1 && has("--help -h")) return [];
  if (isOneOf(subcommand, LOOKS)) return look(subcommand, call);
  if (isOneOf(subcommand, CHANGES)) {
    const executed = options(call.args, "-x --exec").values(subcommand === "rebase" ? "-x --exec" : "");
    return [
      ...(subcommand === "apply" && has("--check --stat") ? LOOKED : CHANGED),
      ...(discards(subcommand, call) ? does("discard", "git", subcommand) : []),
      // A second operand names the branch to rebase, in place of the seat's own.
      ...(has("--update-refs --unsafe-paths") || (subcommand === "rebase" && operands.length - executed.length > 1)
        ? SHARED
        : []),
      ...changedFiles(subcommand, call),
      ...paths("read", values("-F --file")),
      ...paths("write", subcommand === "format-patch" ? options(call.args, "-o").values("-o --output-directory") : []),
      ...executed.flatMap((source) => script(source)),
      ...(subcommand === "bisect" && operands[0] === "run" ? runs(call.args.slice(1)) : []),
    ];
  }
  if (isOneOf(subcommand, SHARES)) return SHARED;
  if (isOneOf(subcommand, "subtree lfs svn") && isOneOf(operands[0], "push dcommit"))
    return does("publish", "git", subcommand);
  if (subcommand === "submodule" && operands[0] === "foreach")
    return [...SHARED, ...script(options(call.args.slice(1), "", true).operands.join(" "))];
  if (isOneOf(subcommand, "stash worktree") && call.place.sandbox === "bubblewrap")
    return [...does("own-git", "git", subcommand), ...(subcommand === "stash" ? ownStash(call) : ownWorktree(call))];
  if (Object.hasOwn(LISTINGS, subcommand))
    return LISTINGS[subcommand]?.includes(operands[0]) ? LOOKED : [...CHANGED, ...SHARED];

  const lists = has("-l --list --contains --no-contains --merged --no-merged --points-at");
  const ownRead = subcommand === "ls-remote" ? "own-forge" : "own-fetch";
  switch (subcommand) {
    case "push":
    case "send-email":
    case "send-pack":
    case "http-push":
      return does("publish", "git", subcommand);
    case "fetch":
    case "pull":
    case "clone":
    case "ls-remote":
      return [
        ...does(readsOwnRemote(subcommand, call) ? ownRead : "download", "git", subcommand),
        ...(subcommand === "pull" ? CHANGED : []),
        ...paths(
          "write",
          subcommand === "clone" ? [options(call.args, "-b --branch --depth -o -c").operands[1] ?? "."] : [],
        ),
        // A refspec with a colon moves a local branch.
        ...(subcommand !== "clone" && operands.slice(1).some((refspec) => refspec.includes(":")) ? SHARED : []),
        ...(has("-u -c --upload-pack --exec --config") || operands.some((url) => url.startsWith("ext::"))
          ? does("unresolved", "the program that git would run")
          : []),
      ];
    case "init":
      return paths("write", [operands[0] ?? "."]);
    case "checkout":
    case "switch":
      return [
        ...CHANGED,
        ...changedFiles(subcommand, call),
        ...(takesBranch(subcommand, call) ? SHARED : []),
        ...(discards(subcommand, call) ? does("discard", "git", subcommand) : []),
        ...(has("-b -B -c -C -t --create --force-create --orphan --track") || followsRemote(subcommand, call)
          ? does("branch", "git", subcommand)
          : []),
      ];
    case "branch":
      // Git takes any unambiguous start of a long flag.
      if (has("-d -D -m -M -c -C -f -u") || call.args.some((arg) => /^--(d|mo|cop|forc|set|uns|e)/.test(arg)))
        return SHARED;
      return operands.length === 0 || lists ? LOOKED : [...CHANGED, ...does("branch", "git branch")];
    case "tag":
      return operands.length === 0 || lists ? LOOKED : SHARED;
    case "reflog":
      return isOneOf(operands[0], "expire delete drop") ? SHARED : LOOKED;
    case "symbolic-ref":
      return operands.length > 1 || has("-d --delete") ? SHARED : LOOKED;
    case "archive":
      return [...LOOKED, ...paths("write", options(call.args, "-o --output").values("-o --output"))];
    case "config": {
      const changes = has("--unset --unset-all --remove-section --rename-section -e --edit") || operands[0] === "edit";
      const reads = operands.length <= 1 || has("--get --get-all --get-regexp") || operands[0] === "get";
      const file = options(call.args, "-f --file").values("-f --file");
      if (reads && !changes) return [...LOOKED, ...paths("read", file)];
      return has("--global --system") ? paths("git-state", [call.place.home]) : [...SHARED, ...paths("write", file)];
    }
    default:
      return does(subcommand.startsWith("credential") ? "credentials" : "unknown", "git", subcommand);
  }
}

/** Uncommitted work is saved first, since a seat's stash ends with the seat. */
function ownStash({ args: [verb] }: Invocation): Use[] {
  if (isOneOf(verb, "list show")) return LOOKED;
  const takesWork = !isOneOf(verb, "pop apply drop clear create store branch");
  return [
    ...CHANGED,
    ...(takesWork ? does("discard", "git stash") : []),
    ...(verb === "branch" ? does("branch", "git stash branch") : []),
  ];
}

function ownWorktree({ args }: Invocation): Use[] {
  const { operands, has } = options(args, "-b -B --reason --expire");
  const [verb, path = ".", commit] = operands;
  if (isOneOf(verb, "list prune")) return LOOKED;
  if (verb === "remove") return paths("delete", [path]);
  if (verb !== "add" || has("-B -f --force")) return SHARED;
  const makesBranch = has("-b --orphan") || (commit === undefined && !has("-d --detach"));
  return [...paths("write", [path]), ...(makesBranch ? [...CHANGED, ...does("branch", "git worktree add")] : [])];
}

/** The paths that pathspecs stand for. Git's wildcards cross folders, so they may reach anything below theirs. */
function pathsOf(pathspecs: string[], { place }: Invocation): string[] {
  return pathspecs.flatMap((pathspec) => {
    const [, magic = "", rest = ""] = /^(:\([^)]*\)|:[/!^]*:?)?(.*)$/s.exec(pathspec) ?? [];
    if (/[!^]|exclude/.test(magic)) return [];
    const path = /\/|top/.test(magic) ? `${place.worktree}/${rest}` : rest;
    return /[*?]/.test(rest) ? [path, path.replace(/[^/]*[*?].*/s, SOME)] : [path];
  });
}

function afterDashes(args: string[]): string[] | null {
  return args.includes("--") ? args.slice(args.indexOf("--") + 1) : null;
}

/** What a subcommand does to the files that it names. */
function changedFiles(subcommand: string, call: Invocation): Use[] {
  const { operands, has } = options(call.args, "-b -B -s -e --source --exclude");
  const named = pathsOf(operands, call);
  // Another revision's version of a folder may differ anywhere inside it.
  const restores = (files: string[], isFromRevision: boolean): Use[] =>
    paths("write", isFromRevision ? files.flatMap((path) => [path, `${path}/${SOME}`]) : files);
  if (has("-n --dry-run --cached")) return [];
  switch (subcommand) {
    case "clean":
      return paths("write", operands);
    case "rm":
      // Git empties the current folder, and leaves the folder itself.
      return paths(
        "delete",
        named.map((path) => path.replace(/^\.\/?$/, "*")),
      );
    case "mv": {
      const [sources, target = "."] = [operands.slice(0, -1), operands.at(-1)];
      const isFolder = target.endsWith("/") || call.exists(`${target}/`);
      return [
        ...paths("delete", sources),
        ...paths("write", isFolder ? sources.map((path) => `${target}/${basename(path)}`) : [target]),
      ];
    }
    case "restore":
      return discards(subcommand, call) || has("-s --source") ? restores(named, has("-s --source")) : [];
    case "checkout": {
      const [first = ""] = operands;
      const files = afterDashes(call.args) ?? operands.slice(call.exists(first) || FILE_NAME.test(first) ? 0 : 1);
      return has("-b -B") ? [] : restores(pathsOf(files, call), files.length < operands.length && first !== "HEAD");
    }
    default:
      return [];
  }
}

/** The files whose content is asked for by name: `REV:path`, which starts at the root, and pathspecs. */
function shownFiles(operands: string[], call: Invocation): string[] {
  const pathspecs = afterDashes(call.args);
  const revisions = operands.slice(0, Math.max(0, operands.length - (pathspecs?.length ?? 0)));
  const inRevisions = revisions
    .flatMap((operand) => /^(?::\d|[^:]*):(.+)$/s.exec(operand)?.[1] ?? [])
    .map((path) => (/^\.\.?\//.test(path) ? path : `${call.place.worktree}/${path}`));
  return [...inRevisions, ...pathsOf(pathspecs ?? operands.filter(call.exists), call)];
}

function look(subcommand: string, call: Invocation): Use[] {
  const { args, place } = call;
  const { operands, has, values } = options(
    args,
    `-e --grep --output ${subcommand === "grep" ? "-A -B -C -m" : "-S -G"}`,
  );
  const targets = operands.slice(subcommand === "grep" && !has("-e") ? 1 : 0);
  const named = targets.map((operand) => operand.replace(/^[^:]*:/, ""));
  const shown = isOneOf(subcommand, SHOWS_CONTENT) && (subcommand !== "log" || has("-p -u --patch"));
  const files = named.filter(
    (path) => has("--no-index") || /^\.*\//.test(path) || isSecretName(path.split("/").at(-1) ?? ""),
  );
  const listsFiles = subcommand === "ls-files" || has("--name-only") || (subcommand === "grep" && has("-l"));
  const revision = has("--show-toplevel")
    ? place.worktree
    : args.some((arg) => /^--.*(dir|path|cdup)/.test(arg))
      ? UNKNOWN
      : SOME;
  return [
    ...LOOKED,
    ...paths("search", shown ? files.filter((path) => !path.includes(UNKNOWN)) : []),
    ...paths("read", shown ? shownFiles(targets, call).filter((path) => !path.includes(UNKNOWN)) : []),
    ...paths("write", values("--output")),
    ...(subcommand === "grep" && has("-O --open-files-in-pager")
      ? does("unresolved", "the pager that git would run")
      : []),
    ...(listsFiles ? namesUnder([]) : isOneOf(subcommand, "rev-parse merge-base") ? prints(revision) : []),
  ];
}

/** Whether it may throw away work that is in no commit. */
function discards(subcommand: string, call: Invocation): boolean {
  const { operands, has } = options(call.args, "-b -B -c -C");
  switch (subcommand) {
    case "reset":
      return call.args.some((arg) => /^--(ha|me)/.test(arg));
    case "restore":
      return has("-W --worktree") || !has("-S --staged");
    case "clean":
      return !has("-n --dry-run");
    case "checkout":
      return (
        has("-f --force -p --patch --pathspec-from-file") ||
        (operands.some((operand) => !isOneOf(operand, PREVIOUS)) &&
          !has("-b -B --detach") &&
          !takesBranch(subcommand, call))
      );
    case "switch":
    case "rm":
      return has("-f --force --discard-changes");
    default:
      return has("--abort --skip");
  }
}

/** Whether it moves onto a branch that is already there, where later commits would then go. */
function takesBranch(subcommand: string, call: Invocation): boolean {
  if (options(call.args).has("-B -C --force-create --ignore-other-worktrees")) return true;
  const target = branchNamed(subcommand, call);
  return target !== null && (!call.place.sandbox || !isKnown(target) || hasIdleBranch(call.place.repo, target));
}

/** Git makes a branch that is not there from a remote's of the same name. */
function followsRemote(subcommand: string, call: Invocation): boolean {
  return branchNamed(subcommand, call) !== null && !takesBranch(subcommand, call);
}

function branchNamed(subcommand: string, { args, exists }: Invocation): string | null {
  const { operands, has } = options(args);
  if (has("-b -c --create --orphan -d --detach") || args.includes("--") || operands.length !== 1) return null;
  const [target = ""] = operands;
  if (isOneOf(target, PREVIOUS)) return null;
  const isFileOrCommit = exists(target) || FILE_NAME.test(target) || /^HEAD\b|[~^]|^[\da-f]{7,40}$/.test(target);
  return subcommand === "switch" || !isFileOrCommit ? target : null;
}

export const GIT: Programs = { git };
