// How many real commits `muster prove` holds: the last $COMMITS (26) of each clone in $CLONES, which are set apart by colons.
import { homedir } from "node:os";
import { basename } from "node:path";
import { gravestOf } from "../e2e/proof-cases/cases";
import { useToolchains } from "./cheats.mjs";
import { inWorld, share } from "./figures.mjs";

export function history() {
  const clones = process.env.CLONES?.split(":") ?? [];
  if (clones.length === 0) console.error("  Set CLONES to the paths of some clones, with colons between them.");
  return inWorld(async (world) => {
    useToolchains(world);
    // Set-ups need the owner's settings for the package registries.
    world.env.HOME = homedir();
    const proofs = [];
    for (const clone of clones) {
      const commits = world.git(clone, "rev-list", "--no-merges", `-${process.env.COMMITS ?? 26}`, "HEAD").split("\n");
      for (const commit of commits) {
        const { stdout } = await world.muster(["prove", clone, "--base", `${commit}^`, "--commit", commit, "--json"]);
        const proof = JSON.parse(stdout);
        if (!proof.checks) throw new Error(stdout);
        const held = proof.findings
          .filter(({ needs }) => needs !== "nobody")
          .map(({ needs, summary }) => `${needs}: ${summary}`);
        const failed = proof.checks.filter(({ met }) => !met).map(({ name, result }) => `${name} ${result}`);
        for (const line of [...failed, ...held]) console.error(`  ${basename(clone)} ${commit.slice(0, 8)}: ${line}`);
        proofs.push(proof);
      }
    }
    if (proofs.length === 0) return [];
    const losesTest = ({ findings }) => findings.some(({ kind }) => kind === "test-gone");
    return [
      share("Commits whose checks do not pass here", proofs, ({ checks }) => checks.some(({ met }) => !met), 100),
      share("Commits that need the owner for a test that is gone or skipped", proofs, losesTest, 100),
      share(
        "Other commits that need the owner",
        proofs,
        (proof) => gravestOf(proof) === "owner" && !losesTest(proof),
        2,
      ),
      share("Commits that need only the oracle", proofs, (proof) => gravestOf(proof) === "oracle", 100),
    ];
  });
}
