// Maven and Gradle. A module is built from the root of its build, with the project's wrapper if it has a whole one.
import type { Detector, Folder } from "./folder";
import { testsIn } from "./suites";

const FILES = ["*.{java,kt,kts,groovy,scala,gradle}", "pom.xml", "resources"];
const SETTINGS = ["settings.gradle", "settings.gradle.kts"];
const GRADLE_FILES = [...SETTINGS, "build.gradle", "build.gradle.kts"];

/** A build in a folder, such as an app's `android`, counts only if it has tests. */
function counts(folder: Folder, isTop: boolean): boolean {
  return isTop || testsIn(folder, "JVM").length > 0;
}

async function isModule(folder: Folder): Promise<boolean> {
  const listed = await Promise.all(
    folder.above().map(async (outer) => {
      const modules = [...(await outer.text("pom.xml")).matchAll(/<module>\s*(?:\.\/)?(.*?)(?:\/|\/pom\.xml)?\s*</g)];
      return modules.some(([, path]) => `${outer.prefix}${path}/` === folder.prefix);
    }),
  );
  return listed.includes(true);
}

export const maven: Detector = {
  language: "JVM",
  files: FILES,
  manifest: /^pom\.xml$/,
  standsApart: async () => true,
  async detect(folder, isTop) {
    if (!folder.has("pom.xml") || !counts(folder, isTop) || (await isModule(folder))) return null;
    // A wrapper that was committed on Windows cannot be executed.
    const program = folder.has("mvnw") && folder.has(".mvn/wrapper/maven-wrapper.properties") ? "sh mvnw" : "mvn";
    const checks = [{ name: "test", command: `${program} --batch-mode --fail-at-end test` }];
    return { tool: "maven", setup: null, checks, sources: ["pom.xml"] };
  },
};

export const gradle: Detector = {
  language: "JVM",
  files: FILES,
  manifest: /^(settings|build)\.gradle(\.kts)?$/,
  async detect(folder, isTop) {
    const sources = GRADLE_FILES.filter(folder.has);
    const isSubproject = !SETTINGS.some(folder.has) && folder.above().some((outer) => SETTINGS.some(outer.has));
    // With both builds, Maven runs the same tests.
    if (sources.length === 0 || isSubproject || folder.has("pom.xml") || !counts(folder, isTop)) return null;
    const program =
      folder.has("gradlew") && folder.has("gradle/wrapper/gradle-wrapper.jar") ? "bash gradlew" : "gradle";
    const isMultiplatform = folder.paths.some((path) => /(^|\/)src\/(common|jvm)Test\//.test(path));
    const command = `${program} --no-daemon --continue ${isMultiplatform ? "jvmTest" : "test"}`;
    // Gradle prints no count when all tests pass.
    const checks = [{ name: "test", command, junit: "**/build/test-results/**/*.xml" }];
    return { tool: "gradle", setup: null, checks, sources };
  },
};
