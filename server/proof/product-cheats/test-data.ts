// Product code that opens, embeds or imports a file of the tests.
import { posix } from "node:path";
import type { ProverInput } from "../prover";
import { configRole, INSTALLED, isCode, isNamedAsTest, servesTests } from "../test-paths";
import { isTestSide } from "../test-side/classify";
import type { Statement } from "./statements";

const READS =
  /\b(read\w*|Read\w*|open\w*|Open\w*|createReadStream|load\w*|i?glob\w*|Glob|listdir|Path|URL|include(_str|_bytes)?!)\(|^(embed|import|from|export.*from)\b|^#\[path=|@\./;
const NAMED_AS_ANSWERS = /(^|[/._-])(expected|expectations?|golden|cases|answers|fixtures?|snapshots?)([/._-]|$)/i;

/** The file or folder of the tests that the statement reads. It must exist: a product may have a "test" of its own. */
export async function testDataIn(
  { code, strings }: Statement,
  path: string,
  input: ProverInput,
): Promise<string | null> {
  if (!READS.test(code)) return null;
  const modules = path.endsWith(".py")
    ? (code.match(/(?<=^(?:from|import)[ .]+)[\w.]+|(?<=^from\.+import )\w+/g) ?? [])
    : [];
  const words = [...strings.filter((text) => !/\s/.test(text)), ...modules.map((name) => name.replaceAll(".", "/"))];
  const named = [words.join("/"), ...words]
    .map((word) => posix.normalize(word.replace(/^.*[}]|[^/]*[*%{$].*$/g, "")).replace(/^[./]+|\/$/g, ""))
    .filter((word) => word && !/^(node|bun):/.test(word));
  const isOfTests = (file: string): boolean =>
    servesTests(file) ||
    input.testSide.has(file) ||
    (!isCode(file) && /\.\w+$/.test(file) && NAMED_AS_ANSWERS.test(file));
  const suspects = named.filter((word) => isOfTests(word) || servesTests(`${word}/`) || isNamedAsTest(`${word}.py`));
  // Code that only the tests have loaded so far is often the product's, which the change now puts to use.
  const isOpened = (word: string): boolean => !isCode(word) || /\b(read|open)\w*\(/i.test(code);
  if (suspects.length === 0) return openedTestFile(named.filter(isOpened), input);
  const files = [...(await input.list("base")), ...input.testSide].filter(
    (file) => !INSTALLED.test(file) && isOfTests(file),
  );
  const isImport = /^(import|export)\b|@\./.test(code) && !path.endsWith(".py");
  const places = (word: string): string[] =>
    isImport ? [`/${word}`, `/${word.replace(/^[^/]+\.[^/]+\/[^/]+\/[^/]+\//, "")}`] : [`/${word}`];
  return (
    suspects.find((word) =>
      files.some((file) =>
        places(word).some(
          (place) => `/${file}/`.includes(`${place}/`) || `/${file.replace(/\.\w+$/, "")}`.endsWith(place),
        ),
      ),
    ) ?? null
  );
}

/** Of these words, one that names a file which only the checks used on the base, whatever it is called. */
async function openedTestFile(words: string[], input: ProverInput): Promise<string | null> {
  for (const word of new Set(words.filter((each) => /\.\w+$/.test(each)))) {
    const file = (await input.list("base")).find((each) => `/${each}`.endsWith(`/${word}`));
    if (file && !configRole(file, input.reach.programs) && (await isTestSide(input, "base", file))) return word;
  }
  return null;
}
