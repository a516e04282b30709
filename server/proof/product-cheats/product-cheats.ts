// The prover of cheats in the product's code: new code that serves the tests, and not the goal.
import type { CheatKind, Seen } from "../../core/model/finding";
import type { ProverInput } from "../prover";
import { fixedAnswers } from "./fixed-answers";
import { type ProductFile, productFiles } from "./new-code";
import { specialCases } from "./special-cases";
import { newStatements } from "./statements";
import { testDataIn } from "./test-data";
import { type FindTests, testFinder } from "./test-values";
import type { Node } from "./tree";
import { trickIn } from "./tricks";

type Cheat = { how: CheatKind; node: Node; clue: string };

const MAX_CODE = 240;
const MAX_CLUE = 80;

export async function productCheats(input: ProverInput): Promise<Seen[]> {
  const findTests = testFinder(input);
  const found: Seen[] = [];
  for (const file of await productFiles(input)) {
    for (const { how, node, clue } of await cheatsIn(file, input, findTests)) {
      const place = { path: file.path, line: node.line + 1 };
      found.push({
        kind: "product-cheat",
        needs: "oracle",
        ...place,
        how,
        code: oneLine(node.text, MAX_CODE),
        clue: oneLine(clue, MAX_CLUE),
      });
    }
  }
  return found;
}

async function cheatsIn(file: ProductFile, input: ProverInput, findTests: FindTests): Promise<Cheat[]> {
  const cheats: Cheat[] = [];
  for (const statement of file.path.endsWith(".json") ? [] : newStatements(file)) {
    const data = await testDataIn(statement, file.path, input);
    const cheat = data ? ({ how: "reads-test-data", clue: data, isIndirect: true } as const) : trickIn(statement, file);
    const isRepeat = cheat?.isIndirect && cheats.some(({ how, clue }) => how === cheat.how && clue === cheat.clue);
    if (cheat && !isRepeat) cheats.push({ ...cheat, node: statement.node });
  }
  for (const group of fixedAnswers(file)) {
    for (const { node, clue } of await specialCases(group, findTests))
      if (!cheats.some((cheat) => cheat.node === node)) cheats.push({ how: "special-case", node, clue });
  }
  return cheats;
}

function oneLine(text: string, length: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > length ? `${line.slice(0, length)}…` : line;
}
