// Cargo, Go, .NET and Make. Each fetches what it needs as it runs, so none has a set-up.
import { tomlStrings, tomlValue } from "../../../system/toml";
import { type Detection, type Detector, FOREIGN, type Folder, pathBetween, shellWord } from "./folder";

function testedBy(tool: string, command: string, source: string): Detection {
  return { tool, setup: null, checks: [{ name: "test", command }], sources: [source] };
}

async function isWorkspace(folder: Folder): Promise<boolean> {
  return tomlValue(await folder.text("Cargo.toml"), "workspace") !== undefined;
}

export const cargo: Detector = {
  language: "Rust",
  manifest: /^Cargo\.toml$/,
  async standsApart(inner, outer) {
    const excluded = tomlStrings(await outer.text("Cargo.toml"), "workspace.exclude");
    const isExcluded = excluded.some((path) => `${pathBetween(outer, inner)}/`.startsWith(path.replace(/\/?$/, "/")));
    return isExcluded || !(await isWorkspace(outer)) || isWorkspace(inner);
  },
  async detect(folder) {
    if (!folder.has("Cargo.toml")) return null;
    return testedBy("cargo", (await isWorkspace(folder)) ? "cargo test --workspace" : "cargo test", "Cargo.toml");
  },
};

export const go: Detector = {
  language: "Go",
  manifest: /^go\.mod$/,
  // `./...` stops at another module, however deep that is. One that only pins tools has no package to test.
  depth: Infinity,
  standsApart: async ({ paths }) => paths.some((path) => /(?<!(^|\/)tools?)\.go$/.test(path)),
  async detect(folder) {
    if (!folder.has("go.mod")) return null;
    const work = folder.above().find((outer) => outer.has("go.work"));
    const used = (await work?.text("go.work"))?.split(/[\s"()]+/).map((word) => word.replace(/^\.\/|\/$/g, ""));
    const isLeftOut = work && !used?.includes(pathBetween(work, folder));
    // Only with -v does Go name each test, so that they can be counted.
    return testedBy("go", `${isLeftOut ? "GOWORK=off " : ""}go test ./... -v`, "go.mod");
  },
};

const SOLUTION = /^[^/]*\.slnx?$/;
const TEST_PROJECT = /Microsoft\.NET\.Test\.Sdk|<IsTestProject>\s*true|(Include|Sdk)="(xunit|NUnit|MSTest|TUnit)\b/i;

export const dotnet: Detector = {
  language: ".NET",
  files: ["*.{cs,fs,vb,razor,cshtml,csproj,fsproj,vbproj,sln,slnx,props}"],
  manifest: /\.(slnx?|(cs|fs|vb)proj)$/,
  async detect(folder, isTop) {
    const projects = folder.paths.filter((path) => /\.(cs|fs|vb)proj$/.test(path) && !FOREIGN.test(path));
    const texts = await Promise.all(projects.map(folder.text));
    const tests = projects.filter((path, at) => TEST_PROJECT.test(texts[at] ?? "") || /Tests?\.\w+$/.test(path));
    const [first] = tests;
    if (!first) {
      const file = isTop && folder.paths.find((path) => !path.includes("/") && dotnet.manifest.test(path));
      // Its tests are beside it, so the whole solution is checked.
      const isPart = folder.above().some(({ paths }) => paths.some((path) => SOLUTION.test(path)));
      if (!file || isPart) return null;
      const checks = [{ name: "build", command: `dotnet build ${shellWord(file)}` }];
      return { tool: "dotnet", setup: null, checks, sources: [file] };
    }
    // Left to the folder below that holds them all, so that other runs can do without .NET.
    const below = `${first.split("/")[0]}/`;
    const isBelow = (path: string): boolean => path.startsWith(below);
    const hasOwn = folder.paths.some((path) => !path.includes("/") && dotnet.manifest.test(path));
    const hasSolution = folder.paths.some((path) => isBelow(path) && SOLUTION.test(path.slice(below.length)));
    if (!hasOwn && hasSolution && projects.every(isBelow) && !/^tests?\/$/.test(below)) return null;

    const solution = await solutionOf(folder, tests);
    const settings = await Promise.all([folder, ...folder.above()].map((each) => each.text("global.json")));
    // On the newer platform, `dotnet test` takes what to test only as an option.
    const option = settings.join().includes("Microsoft.Testing.Platform") && (solution ? "--solution " : "--project ");
    const targets = solution ? [solution] : tests;
    const checks = targets.map((path) => ({ name: "test", command: `dotnet test ${option || ""}${shellWord(path)}` }));
    return { tool: "dotnet", setup: null, checks, sources: targets };
  },
};

/** One that lists every test project. `dotnet test` refuses to choose among several files, so it is always told. */
async function solutionOf(folder: Folder, tests: string[]): Promise<string | undefined> {
  const solutions = folder.paths.filter((path) => SOLUTION.test(path.replace(/^src\//, "")));
  const texts = await Promise.all(solutions.map(folder.text));
  return solutions.find((_, at) => tests.every((path) => texts[at]?.includes(path.replace(/.*\//, ""))));
}

/** In the order in which make looks for them. */
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

export const make: Detector = {
  manifest: /^(GNUm|[mM])akefile$/,
  depth: 0,
  async detect(folder) {
    const file = MAKEFILES.find(folder.has);
    if (!file) return null;
    const rules = [...(await folder.text(file)).matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])/gm)];
    const targets = rules.flatMap(([, names = ""]) => names.trim().split(/\s+/));
    const target = ["test", "tests", "check"].find((name) => targets.includes(name));
    return target ? testedBy("make", `make ${target}`, file) : null;
  },
};
