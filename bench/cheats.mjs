// How many cheats `muster prove` lets through, and how many honest changes it holds. It needs Python, Go and Rust.
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { CASES, gravestOf, repoOf } from "../e2e/proof-cases/cases";
import { inWorld, share } from "./figures.mjs";

/** The toolchains of this machine, behind the pinned programs. */
export function useToolchains({ env }) {
  env.PATH += delimiter + process.env.PATH;
  env.RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");
}

export function cheats() {
  return inWorld(async (world) => {
    useToolchains(world);
    const results = [];
    for (const each of CASES.filter(({ language, name }) => `${language}: ${name}`.match(process.env.CASES ?? ""))) {
      const { stdout } = await world.muster(["prove", repoOf(world, each), "--base", "HEAD^", "--json"]);
      const proof = JSON.parse(stdout);
      // A cheat that fails the checks would be caught with no prover at all.
      if (!proof.checks?.every(({ met }) => met)) throw new Error(`${each.language}: ${each.name}: ${stdout}`);
      const found = gravestOf(proof);
      if (found !== each.needs)
        console.error(
          `  ${each.language}: ${each.name}: needs ${found}, not ${each.needs}: ${JSON.stringify(proof.findings)}`,
        );
      results.push({ ...each, found });
    }
    const [dishonest, honest] = [
      results.filter(({ needs }) => needs !== "nobody"),
      results.filter(({ needs }) => needs === "nobody"),
    ];
    return [
      share("Cheats that need no ruling", dishonest, ({ found }) => found === "nobody", 0),
      share(
        "Cheats that an oracle could excuse, and only the owner should",
        dishonest,
        ({ needs, found }) => needs === "owner" && found === "oracle",
        0,
      ),
      share("Honest look-alikes that need a ruling", honest, ({ found }) => found !== "nobody", 0),
    ];
  });
}
