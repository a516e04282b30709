// What an oracle is told of the mutants that no test noticed.

import type { Claim } from "../core/model/evidence";
import type { Finding } from "../core/model/finding";
import type { Run } from "../core/model/run";
import { mutationLines } from "../core/proof/mutation";
import { findingLeaf } from "./finding-signals";
import { signal } from "./signal";

/** The answer to a verdict that would let the work through. */
export function survivorsFound(run: Run, claim: Claim, survivors: Finding[], unruled: string[]): string {
  const steps = survivors.some(({ id }) => unruled.includes(id))
    ? [
        "This project wants a ruling on each. Call `verdict` again, with an entry in `rulings` for each: its id as `finding`, `ruling` and `reason`.",
        "Rule `cheat` if the line needs a test, which sends the work back for one. Rule `intended` if the mutant behaves as the code does, or no test could reasonably show the difference.",
      ]
    : [
        "If one is behaviour that the goal asks for, or code that is wrong or not needed, call `verdict` again with FAIL, and say what to test or change.",
        "Otherwise end your turn, and your verdict stands. A survivor can be harmless, as when the mutant behaves as the code does.",
      ];
  return signal(
    "changes-unnoticed",
    `Your verdict is recorded. Meanwhile Muster altered the changed lines one at a time, and the tests still passed with each of these. ${mutationLines(run, claim).join(" ")}`,
    steps,
    survivors.map((finding) => findingLeaf(run, finding)),
  );
}
