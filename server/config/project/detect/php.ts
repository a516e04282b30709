// PHP projects that Composer installs, tested by their own script, Pest, PHPUnit or Codeception.
import { posix } from "node:path";
import { type Detector, FOREIGN, type Folder, shellWord } from "./folder";
import { isRecord, type PackageJson, readManifest } from "./manifest";
import { testsIn } from "./suites";

const PHPUNIT_CONFIGS = ["phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"];
/** By the package that brings each, best first: Pest and Codeception bring PHPUnit too. */
const RUNNERS = {
  "pestphp/pest": "pest",
  "codeception/codeception": "codecept",
  "phpunit/phpunit": "phpunit",
  "symfony/phpunit-bridge": "simple-phpunit",
};
/** Composer ends a script after 300 seconds; the check has a limit of its own. */
const RUN_SCRIPT = "COMPOSER_PROCESS_TIMEOUT=0 composer run-script";
const SYNTAX = "git ls-files -z '*.php' ':!:vendor' | xargs -0 -n 1 php -l";

export const composer: Detector = {
  language: "PHP",
  files: ["*.{php,phpt,twig}", "composer.*", "phpunit.*"],
  manifest: /^composer\.json$/,
  async detect(folder, isTop) {
    const hasManifest = folder.has("composer.json");
    const sources = ["composer.json", "composer.lock", ...PHPUNIT_CONFIGS].filter(folder.has);
    if (sources.length === 0) return null;
    const manifest = hasManifest ? await readManifest(folder, "composer.json") : {};
    const command = await testCommand(folder, manifest);
    if (command) {
      const setup = hasManifest ? setupOf(folder, manifest) : null;
      return { tool: "php", setup, checks: [{ name: "test", command }], sources };
    }
    const hasCode = folder.paths.some((path) => path.endsWith(".php") && !FOREIGN.test(path));
    return isTop && hasCode
      ? { tool: "php", setup: null, checks: [{ name: "syntax", command: SYNTAX }], sources }
      : null;
  },
};

function section(manifest: PackageJson, key: string): PackageJson {
  const value = manifest[key];
  return isRecord(value) ? value : {};
}

async function testCommand(folder: Folder, manifest: PackageJson): Promise<string | null> {
  const scripts = section(manifest, "scripts");
  const script = ["test", "tests", "test:unit", "phpunit"].find((name) => canCheck(scripts, name));
  if (script) return `${RUN_SCRIPT} ${script}`;
  const tests = testsIn(folder, "PHP");
  if (tests.length === 0) return null;

  const hasConfig = PHPUNIT_CONFIGS.some(folder.has);
  const target = hasConfig ? "" : ` ${shellWord(/^.*?\btests?(?=\/)/i.exec(tests[0] ?? "")?.[0] ?? ".")}`;
  const lock = await folder.text("composer.lock");
  const required = { ...section(manifest, "require"), ...section(manifest, "require-dev") };
  const runners = Object.entries(RUNNERS);
  const [, runner] =
    runners.find(([name]) => name in required) ?? runners.find(([name]) => lock.includes(`"name": "${name}"`)) ?? [];
  if (!runner) return hasConfig ? "phpunit" : null;
  const { "bin-dir": bin, "vendor-dir": vendor = "vendor" } = section(manifest, "config");
  const program = shellWord(posix.join(String(bin ?? `${vendor}/bin`), runner));
  return `php ${program}${runner === "codecept" ? " run" : target}`;
}

/** Not if it, or a script that it calls, watches or rewrites files, or needs a container or a coverage driver. */
function canCheck(scripts: PackageJson, name: string): boolean {
  const reached = new Set(name in scripts ? [name] : []);
  for (const script of reached) {
    for (const step of [scripts[script] ?? []].flat().map(String)) {
      const rewrites = /\b(phpcbf|pint|rector|php-cs-fixer)\b(?!.*(--test|--dry-run| check\b))/.test(step);
      if (rewrites || /watch|--coverage\b(?!-)|\b(docker|sail|ddev|lando|wp-env)\b/.test(step)) return false;
      const called = /^(?:@|@?composer (?:run(?:-script)? )?)([\w:-]+)$/.exec(step)?.[1];
      if (called) reached.add(called);
    }
  }
  return reached.size > 0;
}

function setupOf(folder: Folder, manifest: PackageJson): string {
  // An install is reused for later commits, whose classes a map of the old ones would lack.
  const hasMap = ["autoload", "autoload-dev"].some((key) => "classmap" in section(manifest, key));
  // Laravel answers no request without a key.
  const needsKey = folder.has("artisan") && folder.has(".env.example") && !folder.has(".env.testing");
  return [
    "composer install --no-interaction",
    hasMap && "composer dump-autoload",
    needsKey && "if [ ! -e .env ]; then cp .env.example .env; php artisan key:generate; fi",
  ]
    .filter(Boolean)
    .join(" && ");
}
