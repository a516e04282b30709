// The hosts from which a project's packages come: each ecosystem's own, and those that registry settings name.

import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { posix, resolve } from "node:path";
import { HostPattern } from "../../../core/model/rules";
import { FOREIGN, type ProjectFiles } from "./folder";

type Ecosystem = {
  /** The name of a file that shows that the project uses it. */
  marks: RegExp;
  hosts: string[];
  /** The project's files that may name a registry, by the end of their path. */
  settings?: RegExp;
  /** The owner's, from their home. `$NAME` is a variable. */
  ownerSettings?: string[];
  /** In those files, the parts whose addresses are registries, and not a homepage or a proxy. */
  names?: RegExp;
  /** The names of the variables that hold such addresses. */
  variables?: RegExp;
};

const ECOSYSTEMS: Ecosystem[] = [
  {
    marks: /^package\.json$/,
    hosts: ["registry.npmjs.org"],
    settings: /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|pnpm-workspace\.yaml)$/,
    ownerSettings: [".npmrc", "$NPM_CONFIG_USERCONFIG", ".yarnrc", ".yarnrc.yml", ".bunfig.toml"],
    names: /^\[install\.(scopes|registry)\][^[]*|registry(Server)?["']?[ \t=:].*/gim,
    variables: /^(npm_config|yarn|yarn_npm|bun_config|corepack_npm)_registry(_server)?$/i,
  },
  { marks: /^yarn\.lock$/, hosts: ["registry.yarnpkg.com", "repo.yarnpkg.com"] },
  {
    marks: /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.(txt|in)|Pipfile)$/,
    hosts: ["pypi.org", "files.pythonhosted.org"],
    settings: /(^|\/)(pyproject\.toml|uv\.toml|pip\.conf|Pipfile|requirements[^/]*(\/[^/]+)?\.(txt|in))$/,
    ownerSettings: [
      ".config/pip/pip.conf",
      ".pip/pip.conf",
      "Library/Application Support/pip/pip.conf",
      "$PIP_CONFIG_FILE",
      ".config/uv/uv.toml",
    ],
    names: /^\[\[(tool\.\w+\.)?(index|source)\]\][^[]*|(index[-_]url|find[-_]links|^-[if] ).*(\n[ \t]+["']?http.*)*/gm,
    variables: /^(PIP|UV)_((EXTRA_)?INDEX_URL|(DEFAULT_)?INDEX|FIND_LINKS)$/,
  },
  {
    marks: /^Cargo\.toml$/,
    hosts: ["index.crates.io", "static.crates.io"],
    settings: /(^|\/)\.cargo\/config(\.toml)?$/,
    ownerSettings: [".cargo/config.toml", ".cargo/config", "$CARGO_HOME/config.toml"],
    names: /\b(index|registry) *=.*/g,
    variables: /^CARGO_REGISTRIES_\w+_INDEX$/,
  },
  {
    marks: /^go\.mod$/,
    hosts: ["proxy.golang.org", "sum.golang.org"],
    ownerSettings: [".config/go/env", "Library/Application Support/go/env", "$GOENV"],
    names: /^GO(PROXY|SUMDB)=.*/gm,
    variables: /^GO(PROXY|SUMDB)$/,
  },
  {
    marks: /^(pom\.xml|(settings|build)\.gradle(\.kts)?)$/,
    hosts: ["repo.maven.apache.org", "repo1.maven.org"],
    settings: /(^|\/)(pom\.xml|\.mvn\/(settings\.xml|wrapper\/maven-wrapper\.properties))$/,
    ownerSettings: [".m2/settings.xml"],
    names: /<(mirrors|repositories|pluginRepositories)>.*?<\/\1>|^distributionUrl=[^\n]*/gms,
  },
  {
    marks: /^(settings|build)\.gradle(\.kts)?$/,
    hosts: ["plugins.gradle.org", "plugins-artifacts.gradle.org", "services.gradle.org"],
    settings: /(^|\/)((settings|build)\.gradle(\.kts)?|gradle\/wrapper\/gradle-wrapper\.properties)$/,
    ownerSettings: [".gradle/init.gradle", ".gradle/init.gradle.kts"],
    names: /\bmaven *(\{[^}]*|\([^)]*)|^distributionUrl=.*/gm,
  },
  { marks: /^AndroidManifest\.xml$/, hosts: ["dl.google.com"] },
  {
    marks: /^(Gemfile|gems\.rb)$/,
    hosts: ["rubygems.org", "index.rubygems.org"],
    settings: /(^|\/)(Gemfile|gems\.rb|\.bundle\/config)$/,
    ownerSettings: [".gemrc", ".bundle/config"],
    names: /\bsource[ (:].*|^BUNDLE_MIRROR__.*|^:sources:(\n *-.*)*/gm,
    variables: /^BUNDLE_MIRROR__/,
  },
  {
    marks: /^composer\.json$/,
    // Packagist holds only the index: the archives are GitHub's.
    hosts: ["repo.packagist.org", "api.github.com", "codeload.github.com"],
    settings: /(^|\/)composer\.json$/,
    ownerSettings: [".config/composer/config.json", ".composer/config.json"],
    names: /\{[^{}]*"type"\s*:\s*"composer"[^{}]*/g,
  },
  {
    marks: /\.(slnx?|(cs|fs|vb)proj)$/,
    hosts: ["api.nuget.org", "globalcdn.nuget.org"],
    settings: /(^|\/)nuget\.config$/i,
    ownerSettings: [".nuget/NuGet/NuGet.Config", ".config/NuGet/NuGet.Config"],
    names: /<packageSources>.*?<\/packageSources>/gs,
  },
];

/** Of one ecosystem, nearest the root first: each costs a git process, and a monorepo has hundreds. */
const MOST_SETTINGS = 12;

export type Owner = { home: string; env: Record<string, string | undefined> };

/** Gives hosts and nothing else: the settings may hold credentials. */
export async function detectRegistries(
  files: ProjectFiles,
  owner: Owner = { home: homedir(), env: process.env },
): Promise<string[]> {
  const paths = files.paths
    .filter((path) => !FOREIGN.test(path.replace(/(^|\/)\.(cargo|mvn|bundle)\//, "$1")))
    .sort((a, b) => a.split("/").length - b.split("/").length);
  const names = [...new Set(paths.map((path) => posix.basename(path)))];
  const used = ECOSYSTEMS.filter(({ marks }) => names.some((name) => marks.test(name)));
  const named = await Promise.all(used.map((ecosystem) => namedHosts(ecosystem, { ...files, paths }, owner)));
  return [...new Set([...used.flatMap(({ hosts }) => hosts), ...named.flat()])];
}

async function namedHosts(ecosystem: Ecosystem, files: ProjectFiles, owner: Owner): Promise<string[]> {
  const { settings, ownerSettings = [], names, variables } = ecosystem;
  const own = files.paths.filter((path) => settings?.test(path)).slice(0, MOST_SETTINGS);
  const texts = await Promise.all([
    ...own.map((path) => files.read(path)),
    ...ownerSettings.map((path) => readOwners(path, owner)),
  ]);
  const parts = texts.flatMap((text) => (text && names && withoutComments(text).match(names)) || []);
  const values = Object.entries(owner.env).flatMap(([name, value = ""]) => (variables?.test(name) ? [value] : []));
  return [...parts, ...values].flatMap(hostsIn);
}

async function readOwners(path: string, { home, env }: Owner): Promise<string | null> {
  const [variable, name = ""] = /^\$(\w+)/.exec(path) ?? [];
  const value = env[name];
  if (variable && !value) return null;
  const file = resolve(home, variable ? value + path.slice(variable.length) : path);
  return readFile(file, "utf8").catch(() => null);
}

function withoutComments(text: string): string {
  return text.replace(/<!--.*?-->/gs, "").replace(/(^|[ \t])(#|;|\/\/ ).*|\r/gm, "");
}

function hostsIn(text: string): string[] {
  const addresses = text.replaceAll(/\\(?=[:/])/g, "").match(/https?:\/\/(?:(?![,|]https?:)[^\s"'<>])+/g) ?? [];
  return addresses.flatMap((address) => {
    // A password with a slash in it would be read as a host and a path.
    if (/^https?:\/\/[^/?#]*[/?#].*(?<!\/)@/.test(address)) return [];
    const host = /^https?:\/\/(?:[^/]*@)?([^/?#,|]+)/.exec(address)?.[1] ?? "";
    // With no port, an entry would open every service of this machine.
    const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/i.test(host);
    const port = isLocal ? (address.startsWith("https") ? ":443" : ":80") : "";
    return (!host.includes("*") && HostPattern.safeParse(host + port).data) || [];
  });
}
