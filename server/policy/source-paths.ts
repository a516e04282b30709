// Which of a project's files Muster may name or quote to an agent of its own accord. Paths are from the repository's root.
import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { Project } from "../core/model/project";
import { pathMatcher } from "./patterns";
import { isSecretName } from "./place";

/** Stricter than the gate, which lets an agent read a project's test keys when it asks for one by name. */
const SECRET_FILES = [
  /(^|\/)\.(ssh|gnupg|aws|azure|kube|docker|secrets?)\//i,
  /(^|\/)\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|dev\.vars|s3cfg)$/i,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)$|\.(key|pem|p8|p12|pfx|ppk|jks|kdbx|keystore|tfvars|tfstate(\.backup)?)$/i,
  /(^|[/._-])(secrets?|credentials?|passwords?)(\.(\w+\.)?(json|toml|ya?ml|txt|ini|xml|properties|enc))?$/i,
  /(^|\/)secrets?\/([^/]+\/)*[^/.]+(\.(json|toml|ya?ml|txt|ini))?$/i,
  /(^|\/)(auth\.json|kubeconfig|(service[_-]?account|client[_-]secret)[\w.-]*\.json)$/i,
];

/** At any depth. */
export const GENERATED_FOLDERS = (
  "node_modules bower_components vendor vendored third_party third-party Pods .yarn .venv venv site-packages " +
  "dist .next .nuxt .svelte-kit __pycache__ __generated__ .git"
).split(" ");

/** Below `src/` and its like, these are as often the name of a feature. */
const OUTPUT_FOLDER = /^((?!(src|lib|app|internal|pkg|cmd)\/)[^/]+\/)*(build|out|target|coverage)\//;

const GENERATED_FILES =
  /[.-](min|bundle)\.([cm]?js|css)$|\.([cm]?js|css|ts)\.map$|\.lock[b]?$|\.lockfile$|-lock\.(json|ya?ml)$|(^|\/)(npm-shrinkwrap\.json|go\.sum)$/i;

export function isGenerated(path: string): boolean {
  const folders = path.split("/").slice(0, -1);
  return (
    folders.some((name) => GENERATED_FOLDERS.includes(name)) || OUTPUT_FOLDER.test(path) || GENERATED_FILES.test(path)
  );
}

/** Whether a path is named like a secret, is one of the project's `copy` files, or is `no-access` or `no-open`. */
export function privateMatcher(root: string, { copy, policy }: Project): (path: string) => boolean {
  const patterns = [
    ...policy.paths["no-access"],
    ...policy.paths["no-open"],
    ...copy.map((path) => `./${path.replace(/^\.?\//, "")}`),
  ];
  const isListed = pathMatcher(patterns, { worktree: root, home: homedir() });
  return (path) =>
    isSecretName(basename(path)) ||
    SECRET_FILES.some((pattern) => pattern.test(path)) ||
    (patterns.length > 0 && isListed(join(root, path)));
}
