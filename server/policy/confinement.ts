// The questions that the sandbox answers, so that the owner need not.
import { existsSync } from "node:fs";
import { isListedHost } from "../core/model/hosts";
import type { NetworkSetting } from "../core/model/rules";
import { changesWork } from "../core/model/team";
import type { Effect } from "./effect";
import type { Objection } from "./objection";
import { isSecretName, type Place } from "./place";

/** While a project has the whole network, a plain read of a page on one of these passes. */
const DOCUMENTATION = `developer.mozilla.org nodejs.org docs.npmjs.com www.typescriptlang.org react.dev nextjs.org
  docs.python.org peps.python.org docs.djangoproject.com docs.pytest.org *.readthedocs.io pkg.go.dev go.dev docs.rs
  doc.rust-lang.org docs.oracle.com javadoc.io kotlinlang.org docs.ruby-lang.org guides.rubyonrails.org
  api.rubyonrails.org hexdocs.pm www.php.net learn.microsoft.com developer.apple.com developer.android.com
  en.cppreference.com git-scm.com man7.org www.postgresql.org www.sqlite.org sqlite.org docs.github.com docs.gitlab.com
  docs.docker.com kubernetes.io www.rfc-editor.org`.split(/\s+/);

/** An `offline` command runs with no network. One that `passes` is held well enough by the usual bounds. */
export type Answer = "offline" | "passes" | null;

/** `asksForNetwork` is whether the same command asks for that, with which it would no longer be offline. */
export function sandboxAnswer(
  { rule, decision, effect }: Objection,
  place: Place,
  network: NetworkSetting,
  asksForNetwork: boolean,
): Answer {
  if (!place.sandbox || decision === "deny" || !effect) return null;
  if (effect.kind !== "start") return pathAnswer(rule, effect, place);
  const isOn = (hosts: string[]): boolean => effect.hosts?.every((host) => isListedHost(hosts, host)) ?? false;
  const listed = typeof network === "boolean" ? [] : network;
  const readsPage = isOn(network === true ? DOCUMENTATION : listed);
  switch (effect.deed) {
    case "unknown":
      return readsPage ? "passes" : effect.isClient ? null : "offline";
    case "unresolved":
      return "offline";
    case "administer":
      return effect.isClient || asksForNetwork ? null : "offline";
    case "install":
      return effect.mayWorkOffline && !asksForNetwork ? "offline" : null;
    case "download":
      return readsPage ? "passes" : null;
    case "connect":
      return isOn(listed) ? "passes" : null;
    // The sandbox has taken the credentials out of it.
    case "environment":
      return "passes";
    default:
      return null;
  }
}

function pathAnswer(rule: string, effect: Extract<Effect, { path: string }>, { mode, worktree }: Place): Answer {
  if (rule === "runs-outside") return "offline";
  if (rule === "unknown-path" && effect.span) {
    // Offline, the worktree is also read-only to an agent that may not change the work.
    const isHeld = effect.kind !== "run" && (changesWork(mode) || effect.kind === "read" || effect.kind === "search");
    return isHeld ? "passes" : "offline";
  }
  // A seat's `.git` is a file that it cannot write, so nothing lies below it.
  if (rule === "by-hand" && effect.span && effect.path.startsWith(`${worktree}/.git/`)) return "passes";
  if (rule !== "by-hand" || effect.kind !== "write" || effect.zone !== "env") return null;
  const [program, ...words] = effect.commands.at(-1) ?? [];
  const copiesTemplate =
    program === "cp" && words.some((word) => word.includes(".env") && !isSecretName(word.replace(/.*\//, "")));
  return copiesTemplate || !existsSync(effect.path) ? "passes" : null;
}
