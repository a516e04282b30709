// Ruby projects, with or without Bundler, tested by RSpec, Rails, Rake or plain Minitest.
import type { Detector, Folder } from "./folder";
import { testsIn } from "./suites";

const MANIFESTS = ["Gemfile", "gems.rb"];
const LOAD_TESTS = `ruby -Ilib -Itest -e 'Dir["./test/**/{*_test,test_*}.rb"].each { |file| require file }'`;

export const ruby: Detector = {
  language: "Ruby",
  files: ["*.{rb,erb,rake,gemspec}", "Gemfile*"],
  manifest: /^(Gemfile|gems\.rb)$/,
  // Each runner looks only in its own `spec` or `test`.
  standsApart: async () => true,
  async detect(folder) {
    const tests = testsIn(folder, "Ruby");
    const manifest = MANIFESTS.find(folder.has);
    const bundled = manifest ? "bundle exec " : "";
    const hasSpecs = tests.some((path) => /^spec\/.*_spec\.rb$/.test(path));
    const helper = await folder.text("spec/spec_helper.rb");
    const usesRspec = hasSpecs && (folder.has(".rspec") || !/minitest/i.test(helper));
    const hasOthers = tests.some((path) => path.startsWith("test/")) || (hasSpecs && !usesRspec);
    const commands = [usesRspec && `${bundled}rspec`, hasOthers && bundled + (await minitest(folder))];
    const checks = commands.flatMap((command) => (command ? [{ name: "test", command }] : []));
    // A Gemfile with no tests beside it serves a site or a release script.
    if (checks.length === 0) return null;
    const sources = manifest ? [manifest] : tests.slice(0, 1);
    return { tool: "ruby", setup: manifest ? "bundle install" : null, checks, sources };
  },
};

async function minitest(folder: Folder): Promise<string> {
  if (folder.has("bin/rails")) return "ruby bin/rails test";
  const hasTask = /TestTask\.(new|create)(?![ (]+["':](?!test\b))|^\s*task[ (]+["':]?test\b/m;
  if (hasTask.test(await folder.text("Rakefile"))) return "rake test";
  return folder.paths.some((path) => path.startsWith("test/"))
    ? LOAD_TESTS
    : LOAD_TESTS.replaceAll("test/**/{*_test,test_*}", "spec/**/*_spec").replace("-Itest", "-Ispec");
}
