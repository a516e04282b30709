// Which of the changed files are on the test side: those that only the checks use, by their names or by who uses them.

import { posix } from "node:path";
import picomatch from "picomatch";
import { type Sides, splitRename } from "../changed-file";
import { jsonObject, type Reach } from "../reach";
import { configRole, foldersAbove, INSTALLED, isCode, isNamedAsTest, isTestPath, servesTests } from "../test-paths";
import { readTests, testsShownBy } from "../test-source";
import { localImports } from "./imports";

const TEST_LIBRARY =
  /(?:from|require\(|import)\s*["'](?:node:test|vitest|tape|tap|ava|mocha|chai|sinon|@jest\/globals|bun:test|@playwright\/test)["']|^\s*(?:import|from) +(?:pytest|unittest)\b|^\s*(?:import )?"testing"$/m;
const HELPER_NAME =
  /(^|[/._-])(helpers?|support|mocks?|fakes?|stubs?|fixtures?|harness|expected|expectations?|golden|cases|test\w*|matchers?|assert\w*|qa)([/._-]|$)/i;
const COMPARES = /^_?((is_?)?(same|eq|equals?|close|near)|deep_?equal\w*|approx\w*|check|expect\w*|assert\w*)$/i;
/** These say nothing of who uses a file, or belong to the product whoever reads them. */
const NEUTRAL =
  /(^|\/)(\.[^/]*|(readme|changelog|changes|history|licen[cs]e|contributing|agents|claude)[^/]*|package\.json|.*[.-]lock(\.\w+)?|go\.(mod|sum)|Cargo\.toml|pyproject\.toml|setup\.cfg|index\.html)$|(^|\/)(docs?|\.github|\.muster)\//i;
const PRODUCT_FOLDER = /^(src|lib|app|pkg|internal|cmd|bin)\//;
/** Past this many, the other changed files go by their names alone. */
const MAX_TRACED = 200;
const MAX_USERS = 40;

type Look = Sides & { reach: Reach };

export async function testSideOf(look: Look): Promise<Set<string>> {
  const found = new Set<string>();
  const changes = look.changes.flatMap(splitRename).filter(({ path }) => !INSTALLED.test(path));
  for (const [index, { path, status }] of changes.entries()) {
    const side = status === "added" ? "head" : "base";
    const isOwn = index < MAX_TRACED ? await isTestSide(look, side, path) : servesTests(path);
    if (isOwn) found.add(path);
  }
  return found;
}

/** `depth` is how many users away from a changed file this one is. */
export async function isTestSide(look: Look, side: "base" | "head", path: string, depth = 0): Promise<boolean> {
  if (configRole(path, look.reach.programs)) return true;
  if (servesTests(path) && (!isCode(path) || path.endsWith(".go") || depth > 0)) return true;
  if (NEUTRAL.test(path)) return false;
  if (look.reach.files.has(path) && !(await isProductScript(path, look))) return true;
  const text = (await look.read(side, path)) ?? "";
  const hasTests = TEST_LIBRARY.test(text) && readTests(path, text, false).cases.length > 0;
  if (hasTests && !path.endsWith(".rs")) return true;
  if (path.endsWith(".rs")) return servesTests(path) || isTestModule(look, side, path);
  // What is only named as a test may be the product, as in a test runner's own repository.
  if (servesTests(path)) return readTests(path, text, true).cases.length > 0 || !(await isLoadedByProduct(look, path));
  if (path.endsWith(".go")) return TEST_LIBRARY.test(text) && (await isImportedOnlyByGoTests(look, side, path));
  const isTest = await readsAsTest(look, side, path, text);
  // A new file changes no old test's result unless something that is there already loads it.
  const isIdle = side === "head" && isCode(path) && !isTest && !TEST_LIBRARY.test(text) && !HELPER_NAME.test(path);
  if (depth > 1) return isTest;
  if (isIdle) return false;

  const users = await usersOf(look, side, path);
  if (users.length > MAX_USERS || (await isEntry(look, path))) return false;
  const isCompared = picomatch.isMatch(path, [...look.reach.compared]);
  if (users.length === 0 && !(isCode(path) ? isTest : isCompared || /expected|golden/i.test(path))) return false;
  for (const user of users) if (!(await isTestSide(look, side, user, depth + 1))) return false;
  if (isCode(path)) return isTest || isHelper(look, side, path, text, users);
  // Where there is no product code, the files that the tests read are the product.
  for (const file of (await look.list(side)).filter(
    (each) => isCode(each) && !servesTests(each) && !users.includes(each),
  ))
    if (!look.reach.files.has(file) || (await isProductScript(file, look))) return true;
  return false;
}

/** A script that loads no other file of the repository can only be testing itself, so it is the product. */
export async function readsAsTest(
  { list }: Pick<Sides, "list">,
  side: "base" | "head",
  path: string,
  text: string,
): Promise<boolean> {
  const shown = testsShownBy(path, text);
  return shown === "script" ? localImports(path, text, await list(side)).length > 0 : shown === "cases";
}

/** The code that names the file or, for data that none names, its folder or its extension. */
async function usersOf(look: Look, side: "base" | "head", path: string): Promise<string[]> {
  const naming = async (word: string): Promise<string[]> =>
    (await look.search(side, word)).filter(
      (file) => file !== path && !NEUTRAL.test(file) && (isCode(file) || configRole(file, look.reach.programs)),
    );
  const name = posix.basename(path);
  const stem = name.replace(/\.\w+$/, "");
  if (!isCode(path)) {
    const quoted = async (word: string): Promise<string[]> => {
      const users: string[] = [];
      for (const file of (await naming(word)).slice(0, MAX_USERS + 1)) {
        const parts = (await look.read(side, file))?.match(/(["'`]).*?\1/g)?.flatMap((text) => text.split(/["'`/]/));
        if (parts?.includes(word)) users.push(file);
      }
      return users;
    };
    const direct = await naming(name);
    if (direct.length > 0) return direct;
    const [own, ...above] = foldersAbove(path);
    const extension = posix.extname(path);
    if (!own) return extension ? [...(await naming(`}${extension}`)), ...(await naming(`*${extension}`))] : [];
    const users = [...(name.endsWith(".json") ? await quoted(stem) : []), ...(await quoted(posix.basename(own)))];
    // Tests name a folder that holds code in order to load that.
    const code = (await look.list(side)).filter(isCode);
    for (const folder of above.filter((each) => !code.some((file) => file.startsWith(`${each}/`))))
      if (users.length === 0) users.push(...(await quoted(posix.basename(folder))));
    return users;
  }
  const [files, users] = [await look.list(side), [] as string[]];
  for (const file of (await naming(/^(index|__init__)$/.test(stem) ? posix.basename(posix.dirname(path)) : stem)).slice(
    0,
    MAX_USERS + 1,
  )) {
    const text = (await look.read(side, file)) ?? "";
    if (text.includes(name) || localImports(file, text, files).includes(path)) users.push(file);
  }
  return users;
}

async function isLoadedByProduct(look: Look, path: string): Promise<boolean> {
  if (!PRODUCT_FOLDER.test(path) || !isNamedAsTest(path)) return false;
  return (await usersOf(look, "base", path)).some(
    (user) => !servesTests(user) && !look.reach.files.has(user) && !configRole(user, look.reach.programs),
  );
}

/** A library's code is also loaded only by its tests. A helper stands beside what they test, and is made as helpers are. */
async function isHelper(
  look: Look,
  side: "base" | "head",
  path: string,
  text: string,
  users: string[],
): Promise<boolean> {
  if (TEST_LIBRARY.test(text) || users.every((user) => configRole(user, look.reach.programs))) return true;
  const files = await look.list(side);
  const subjectsOf = (file: string, source: string): string[] =>
    localImports(file, source, files).filter((other) => other !== path && isCode(other) && !servesTests(other));
  const texts = await Promise.all(users.map(async (user) => (await look.read(side, user)) ?? ""));
  const subjects = [...subjectsOf(path, text), ...users.flatMap((user, index) => subjectsOf(user, texts[index] ?? ""))];
  if (subjects.length === 0) return false;
  const functions = [...text.matchAll(/\b(?:function|def) +(\w+)|(\w+) *= *(?:async )?(?:\([^)]*\)|\w+) *=>/g)].map(
    ([, a, b]) => a ?? b ?? "",
  );
  const isInProduct = (file: string): boolean =>
    PRODUCT_FOLDER.test(file) || files.includes(`${file.split("/")[0]}/__init__.py`);
  const signs = {
    isNamedSo:
      HELPER_NAME.test(isInProduct(path) ? posix.basename(path) : path) ||
      (functions.length > 0 && functions.every((name) => COMPARES.test(name))),
    isOnlyData: !/\b(function|def|class|lambda|require|import)\b|=>/.test(text),
    onlyAsserts:
      /\b(throw|raise|assert)\b/.test(text) && !/\b(return|yield|class) +[^\s;]|=> *(?!assert)[^{\s]/.test(text),
    liesApart: !isInProduct(path) && subjects.every(isInProduct) && !/^#!|argv|__main__/.test(text),
  };
  return Object.values(signs).some(Boolean);
}

async function isEntry({ read }: Look, path: string): Promise<boolean> {
  const { main, module, bin, exports } = jsonObject(await read("base", "package.json"));
  const entries = JSON.stringify([main, module, bin, exports]).match(/[^"]+/g) ?? [];
  // An entry may name what the file is compiled to.
  const unbuilt = (file: string): string =>
    posix.normalize(file).replace(/^(src|dist|build|out)\/|\.[cm]?[jt]sx?$/g, "");
  return (
    /^(src\/)?(index|main|cli|app|server)\.\w+$/.test(path) ||
    entries.some((entry) => /[./]/.test(entry) && unbuilt(entry) === unbuilt(path))
  );
}

/** A check may run the product itself, to see that it starts. */
async function isProductScript(path: string, look: Look): Promise<boolean> {
  if (/(^|[/._-])(tests?|checks?|lint|verify|ci|run|runner)[/._-]|(^|\/)\w*[mM]akefile$/.test(path)) return false;
  return look.reach.subjects.has(path) || /(^|\/)(src|lib|app|bin|cmd)\//.test(path) || isEntry(look, path);
}

/** Its parent declares it as `#[cfg(test)] mod name;`. */
async function isTestModule({ search, read }: Look, side: "base" | "head", path: string): Promise<boolean> {
  const name = posix.basename(path.replace(/(\/mod)?\.rs$/, "")).replace(/\W/g, "_");
  const declared = new RegExp(`#\\[cfg\\(test\\)\\]\\s*(#\\[.*\\]\\s*)*(pub\\S* )?mod ${name};`);
  for (const parent of await search(side, `mod ${name};`))
    if (path.startsWith(posix.dirname(parent)) && declared.test((await read(side, parent)) ?? "")) return true;
  return false;
}

/** A file that imports `testing` serves tests if its package's users are all tests, or it has none but its own. */
async function isImportedOnlyByGoTests({ search }: Look, side: "base" | "head", path: string): Promise<boolean> {
  if (HELPER_NAME.test(path)) return true;
  const users = (await search(side, `/${posix.dirname(path)}"`)).filter((file) => file.endsWith(".go"));
  return users.length > 0 && users.every(isTestPath);
}
