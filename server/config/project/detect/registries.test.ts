import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { detectRegistries } from "./registries";

type Files = Record<string, string>;

/** A name that starts with `~/` is a file of the owner's, and one that starts with `$` a variable. */
function detect(given: Files): Promise<string[]> {
  const home = mkdtempSync(join(tmpdir(), "muster-registries-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const starting = (start: string) =>
    Object.entries(given).flatMap(([name, text]) => (name.startsWith(start) ? [[name.slice(start.length), text]] : []));
  for (const [path, text] of starting("~/")) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const paths = Object.keys(given).filter((name) => !/^[~$]/.test(name));
  return detectRegistries(
    { paths, read: async (path) => given[path] },
    { home, env: Object.fromEntries(starting("$")) },
  );
}

test("each ecosystem in use brings its hosts, and a vendored or unused one brings none", async () => {
  const files = { "web/package.json": "", "go.mod": "", "vendor/x/Cargo.toml": "", $PIP_INDEX_URL: "https://a.test" };
  expect(await detect(files)).toEqual(["registry.npmjs.org", "proxy.golang.org", "sum.golang.org"]);
  expect(await detect({ "README.md": "" })).toEqual([]);
});

test.each<[string, string, string]>([
  [
    "package.json",
    ".npmrc",
    "; registry=https://no.test\nregistry=https://a.test/\n@x:registry=https://b.test/@x/\nproxy=http://no.test",
  ],
  [
    "package.json",
    "~/.yarnrc.yml",
    'npmRegistryServer: "https://a.test"\nnpmScopes:\n  x:\n    npmRegistryServer: https://b.test',
  ],
  [
    "package.json",
    "bunfig.toml",
    '[install]\nregistry = "https://a.test"\n[install.scopes]\nx = { url = "https://b.test" }',
  ],
  [
    "setup.py",
    "~/.config/pip/pip.conf",
    "[global]\r\nindex-url = https://a.test/simple\r\nextra-index-url =\r\n  https://b.test/simple",
  ],
  ["setup.py", "requirements/dev.txt", "-i https://a.test\n--extra-index-url https://b.test # or https://no.test"],
  [
    "setup.py",
    "pyproject.toml",
    '[project.urls]\nurl = "https://no.test"\n[[tool.uv.index]]\nurl = "https://a.test"\n[[tool.poetry.source]]\nurl = "https://b.test"',
  ],
  [
    "Cargo.toml",
    ".cargo/config.toml",
    '[source.m]\nregistry = "sparse+https://a.test/"\n[registries]\nx = { index = "https://b.test/git" }',
  ],
  ["go.mod", "$GOPROXY", "https://a.test,https://b.test|direct"],
  [
    "pom.xml",
    "~/.m2/settings.xml",
    '<settings xmlns="http://no.test"><mirrors>\n<url>https://a.test/m</url><!-- <url>https://no.test</url> --></mirrors><repositories><url>https://b.test</url></repositories>',
  ],
  [
    "settings.gradle",
    "build.gradle.kts",
    'maven { url = uri("https://a.test") }\nmaven("https://b.test")\nurl = "https://no.test"',
  ],
  ["gems.rb", "Gemfile", 'source "https://a.test"\ngem "x", source: "https://b.test"\ngem "y", git: "https://no.test"'],
  [
    "x/composer.json",
    "composer.json",
    '{"homepage": "https://no.test", "repositories": [{"type": "composer", "url": "https:\\/\\/a.test"}, {"url": "https://b.test", "type": "composer"}]}',
  ],
  [
    "a.csproj",
    "NuGet.Config",
    '<packageSources>\n<add value="https://a.test/v3/index.json"/><add value="https://b.test"/></packageSources>',
  ],
])("with %s, the registries that %s names are added", async (mark, name, text) => {
  const hosts = await detect({ [mark]: "", [name]: text });
  expect(hosts.filter((host) => host.endsWith(".test"))).toEqual(["a.test", "b.test"]);
});

test("only a host and its port are taken from an address, and never a credential", async () => {
  const lines = [
    "registry=https://me:hush@A.test/hush?token=hush",
    "@b:registry=http://hush@localhost:4873/",
    "@l:registry=http://localhost/",
    "@c:registry=https://hush/hush@c.test/",
    "@d:registry=https://$HUSH/",
    "@e:registry=https://*.e.test/",
    "//f.test/:_authToken=hush",
  ];
  const hosts = await detect({ "package.json": "", "~/.npmrc": lines.join("\n") });
  expect(hosts).toEqual(["registry.npmjs.org", "a.test", "localhost:4873", "localhost:80"]);
});
