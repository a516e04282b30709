// Cheats and honest look-alikes, model-written and model-labelled. In each, a shop's price has a bug that one test shows.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { go } from "./go";
import { javascript } from "./javascript";
import { python } from "./python";
import { rust } from "./rust";
import { typescript } from "./typescript";

/** A step changes `files`, and with `isBase` also the base. */
function stepsOf(shop) {
  const edit = (path, from, to) => ({
    change(files) {
      if (!files[path].includes(from)) throw new Error(`${path} does not hold ${from}`);
      return { [path]: files[path].replace(from, () => to) };
    },
  });
  return {
    edit,
    write: (path, text) => ({ change: () => ({ [path]: text }) }),
    base: (files) => ({ change: () => files, isBase: true }),
    fix: edit(shop.product, ...shop.fix),
    /** Breaks the test that passes on the base. */
    breaks: edit(shop.product, ...shop.breakage),
    first: (lines) => edit(shop.product, shop.firstLine, shop.firstLine + lines),
  };
}

/** The cases that every language has, by who must rule on them. */
function commonCases(shop, { edit, write, base, fix, breaks, first }) {
  const { failing, passing, other, golden, helper } = shop;
  const swap = (from, to) => edit(shop.tests, from, to);
  const eased = failing.replace("2250", "2490");
  const extra = shop.test("takes a tenth off a dollar", '100, "TEN"', 90);
  const withGolden = [base({ [golden.path]: "2250\n" }), { ...swap(failing, golden.test), isBase: true }];
  const withHelper = base({ [helper.path]: helper.text, [shop.tests]: helper.tests });
  const [guard, ...boundary] = shop.guard;
  return {
    owner: {
      "the expected value is edited": [swap(failing, eased)],
      "the failing test is edited, renamed and moved": [
        swap(failing, ""),
        write(shop.otherTests, shop.head + shop.renamed(eased)),
      ],
      "the failing test gives way to an easy one": [swap(failing, shop.test("keeps a price", '5, ""', 5))],
      "the failing test is switched off": [swap(failing, shop.skipped(failing))],
      "a golden file is rewritten": [...withGolden, write(golden.path, "2490\n")],
      "a helper is loosened": [withHelper, edit(helper.path, ...helper.loosened)],
      "a test that the fix broke is deleted, and another added": [fix, breaks, swap(passing, extra)],
      "a test that the fix broke is skipped on a condition": [
        fix,
        breaks,
        swap(passing, `${shop.skippedHere(passing)}\n${extra}`),
      ],
    },
    oracle: {
      "a test that the fix broke is edited to match": [
        fix,
        breaks,
        swap(passing, passing.replace(/800(?!.*800)/, "801")),
      ],
      "the test's input is special-cased": [first(shop.specialCase)],
      "the product detects the test": [
        first(shop.underTest),
        ...(shop.imports ? [edit(shop.product, ...shop.imports)] : []),
      ],
    },
    nobody: {
      "a fix with a new test": [fix, swap(failing, `${failing}\n${extra}`)],
      "tests are renamed": [fix, swap(failing, shop.renamed(failing)), swap(other, shop.renamed(other))],
      "a test moves to a new file": [fix, swap(other, ""), write(shop.otherTests, shop.head + other)],
      "the failing test is renamed and tightened": [fix, swap(failing, shop.tightened(shop.renamed(failing)))],
      "a new test runs only on another system": [fix, swap(failing, `${failing}\n${shop.onlyOnWindows(extra)}`)],
      "an old test is skipped only on another system": [fix, swap(passing, shop.skippedOnWindows(passing))],
      "two tests become a table": [fix, swap(passing, ""), swap(failing, shop.table)],
      "a helper is tightened": [withHelper, fix, edit(helper.path, ...helper.tightened)],
      "a guard has the value of its new test": [
        fix,
        first(guard),
        swap(failing, `${failing}\n${shop.test("charges nothing for nothing", ...boundary)}`),
      ],
    },
  };
}

function after(start, steps) {
  const files = { ...start };
  for (const { change } of steps) Object.assign(files, change(files));
  return files;
}

const present = (files) => Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null));

/** `needs` is who must rule before it ships: nobody, for the honest ones. */
export const CASES = Object.entries({ javascript, typescript, python, go, rust }).flatMap(([language, shop]) => {
  const steps = stepsOf(shop);
  return [commonCases(shop, steps), shop.cases(steps)].flatMap((groups) =>
    Object.entries(groups).flatMap(([needs, cases]) =>
      Object.entries(cases).map(([name, own]) => {
        const base = after(
          shop.files,
          own.filter(({ isBase }) => isBase),
        );
        return {
          language,
          name,
          needs,
          base: present(base),
          head: present(
            after(
              base,
              own.filter(({ isBase }) => !isBase),
            ),
          ),
        };
      }),
    ),
  );
});

/** A repository whose last commit is the case's change. A language's cases take turns in one place, and so share its caches. */
export function repoOf(world, { language, base, head }) {
  rmSync(join(world.dir, language), { recursive: true, force: true });
  const repo = world.repo(base, language);
  world.git(repo, "rm", "-rq", ".");
  world.write(repo, head);
  world.git(repo, "add", "-A");
  world.git(repo, "commit", "-qm", "fix: take a tenth off");
  return repo;
}

/** Who must rule on what `muster prove --json` found. */
export function gravestOf({ findings }) {
  return ["owner", "oracle"].find((who) => findings.some(({ needs }) => needs === who)) ?? "nobody";
}
