// Cargo, Go and Make. Each fetches what it needs as it runs, so none has a set-up.
import type { Detector, Found } from "./detect-folder";

function testedBy(tool: string, command: string, source: string): Found {
  return { tool, setup: null, checks: [{ name: "test", command }], sources: [source] };
}

export const cargo: Detector = {
  manifests: ["Cargo.toml"],
  async detect(folder) {
    if (!folder.has("Cargo.toml")) return null;
    const isWorkspace = /^\s*\[workspace[\].]/m.test(await folder.text("Cargo.toml"));
    return testedBy("cargo", isWorkspace ? "cargo test --workspace" : "cargo test", "Cargo.toml");
  },
};

export const go: Detector = {
  manifests: ["go.mod"],
  async detect(folder) {
    // Only with -v does Go name each test, so that they can be counted.
    return folder.has("go.mod") ? testedBy("go", "go test ./... -v", "go.mod") : null;
  },
};

/** In the order in which make looks for them. */
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

export const make: Detector = {
  manifests: MAKEFILES,
  async detect(folder) {
    const file = MAKEFILES.find(folder.has);
    if (!file) return null;
    const rules = [...(await folder.text(file)).matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])/gm)];
    const targets = rules.flatMap(([, names = ""]) => names.trim().split(/\s+/));
    const target = ["test", "tests", "check"].find((name) => targets.includes(name));
    return target ? testedBy("make", `make ${target}`, file) : null;
  },
};
