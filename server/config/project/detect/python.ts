// Python projects. Whatever is installed goes into `.venv` in the worktree, never into the user's own Python.
import { tomlStrings, tomlValue } from "../../../system/toml";
import { type Detector, FOREIGN, type Folder, pathBetween, shellWord } from "./folder";
import { groupPackages, type Pyproject, readPyproject } from "./pyproject";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"];
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/;
const REQUIREMENTS =
  /^(requirements([-_.](dev|tests?|testing))?|(dev|tests?)[-_]requirements|requirements\/(base|common|dev|tests?|testing)|tests?\/requirements)\.txt$/;
const TEST_GROUPS = ["test", "tests", "testing", "dev"];
const INI_FILES = ["pytest.ini", "setup.cfg", "tox.ini"];
const DOCS_PACKAGE =
  /sphinx|mkdocs|docutils|furo|myst|pdoc|markdown|pygments|pymdown|recommonmark|breathe|^mike$|livereload/i;
/** Enough test files to tell their style, without reading a large suite. */
const SAMPLE = 30;

type Environment = { setup: string | null; python: string; sources: string[] };

export const python: Detector = {
  language: "Python",
  manifest: /^(pyproject\.toml|setup\.(py|cfg)|requirements\.txt|Pipfile)$/,
  async standsApart(inner, outer) {
    const pyproject = await outer.text("pyproject.toml");
    const ini = (await Promise.all(INI_FILES.map(outer.text))).join("\n");
    const searched = [
      ...["tool.pytest", "tool.pytest.ini_options"].flatMap((table) => tomlStrings(pyproject, `${table}.testpaths`)),
      ...(/^testpaths\s*=(.*(\n[ \t]+.*)*)/m.exec(ini)?.[1]?.match(/\S+/g) ?? []),
    ];
    const top = pathBetween(outer, inner).split("/")[0] ?? "";
    const isSearched =
      searched.length === 0 || searched.some((path) => path === "." || path.includes("*") || path.includes(top));
    return !isSearched && !tomlValue(pyproject, "tool.uv.workspace");
  },
  async detect(whole) {
    const folder = await withoutDocs(whole);
    const tests = ownTests(folder);
    const hasManifest = MANIFESTS.some(folder.has) || folder.paths.some((path) => REQUIREMENTS.test(path));
    if (!hasManifest && tests.length === 0) return null;

    const configs = await filesMatching(folder, INI_FILES, /^\[(tool:)?pytest\b/m);
    if (tomlValue(await folder.text("pyproject.toml"), "tool.pytest")) configs.push("pyproject.toml");
    const declared = await filesMatching(folder, [...MANIFESTS, ...(await requirementFiles(folder))], /\bpytest\b/);
    const sample = await Promise.all(tests.slice(0, SAMPLE).map(folder.text));
    const usesPytest =
      configs.length + declared.length > 0 ||
      folder.paths.some((path) => /^(tests?\/)?conftest\.py$/.test(path)) ||
      sample.some((text) => /^(import pytest|from pytest|(async )?def test|class Test\w*(\(\))?:)/m.test(text));
    const hasTests = usesPytest || sample.some((text) => /\bunittest\b|TestCase\b/.test(text));
    if (!hasManifest && !hasTests) return null;

    const { setup, python, sources } = await environment(folder, usesPytest);
    const command = usesPytest ? `${python} -m pytest` : `${python} ${unittest(folder, tests)}`;
    const decided = [...MANIFESTS.filter(folder.has), ...sources, ...configs];
    return {
      tool: "python",
      setup,
      checks: hasTests ? [{ name: "test", command }] : [],
      sources: decided.length > 0 ? decided : tests.slice(0, 1),
    };
  },
};

/** Without a Pipfile or requirements that only build the docs: no check needs those. */
async function withoutDocs(folder: Folder): Promise<Folder> {
  const pipfile = await folder.text("Pipfile");
  const lists = {
    Pipfile: ["packages", "dev-packages"].flatMap((table) => Object.keys(tomlValue(pipfile, table) ?? {})),
    "requirements.txt": (await folder.text("requirements.txt")).match(/^\w[\w.-]*/gm) ?? [],
  };
  const hasCode = folder.paths.some((path) => path.endsWith(".py") && !FOREIGN.test(path));
  const hidden = Object.entries(lists).flatMap(([file, names]) => {
    const buildsDocs = names.some((name) => /sphinx|mkdocs/i.test(name));
    return buildsDocs && (!hasCode || names.every((name) => DOCS_PACKAGE.test(name))) ? [file] : [];
  });
  const has = (path: string): boolean => folder.has(path) && !hidden.includes(path);
  return { ...folder, has, paths: folder.paths.filter(has) };
}

/** Without those of a project further down, unless this folder is a project too. */
function ownTests(folder: Folder): string[] {
  const nested = folder.paths.flatMap((path) => {
    const cut = path.lastIndexOf("/") + 1;
    return cut > 0 && MANIFESTS.includes(path.slice(cut)) && !REQUIREMENTS.test(path) ? [path.slice(0, cut)] : [];
  });
  const others = MANIFESTS.some(folder.has) ? [] : nested;
  return folder.paths.filter(
    (path) => TEST_FILE.test(path) && !FOREIGN.test(path) && !others.some((prefix) => path.startsWith(prefix)),
  );
}

async function filesMatching(folder: Folder, paths: string[], pattern: RegExp): Promise<string[]> {
  const texts = await Promise.all(paths.map(folder.text));
  return paths.filter((_, index) => pattern.test(texts[index] ?? ""));
}

function requirementFiles(folder: Folder): Promise<string[]> {
  const files = folder.paths.filter((path) => REQUIREMENTS.test(path));
  return filesMatching(folder, files, /^[ \t]*[^#\s]/m);
}

function unittest(folder: Folder, tests: string[]): string {
  if (folder.has("manage.py")) return "manage.py test";
  const first = tests.toSorted((a, b) => a.split("/").length - b.split("/").length)[0] ?? "";
  const names = first.split("/").slice(0, -1);
  // From the root, discovery enters only packages.
  const isFound = names.every((_, index) => folder.has(`${names.slice(0, index + 1).join("/")}/__init__.py`));
  const start = isFound ? "" : ` -s ${shellWord(names.join("/"))}`;
  return `-m unittest discover${start}${tests.some((path) => path.endsWith("_test.py")) ? " -p '*test*.py'" : ""}`;
}

async function environment(folder: Folder, usesPytest: boolean): Promise<Environment> {
  const text = await folder.text("pyproject.toml");
  const pyproject = readPyproject(text);
  const extras = TEST_GROUPS.filter((name) => pyproject.project?.["optional-dependencies"][name]?.length);
  if (folder.has("uv.lock")) {
    const groups = TEST_GROUPS.filter((name) => name !== "dev" && groupPackages(pyproject, name).length);
    const flags = [...extras.map((name) => ` --extra ${name}`), ...groups.map((name) => ` --group ${name}`)].join("");
    const runner = usesPytest && !/["']pytest\b/.test(text + (await folder.text("uv.lock"))) ? " --with pytest" : "";
    return { setup: `uv sync --frozen${flags}`, python: `uv run --frozen${runner} python`, sources: ["uv.lock"] };
  }
  if (folder.has("poetry.lock") || pyproject.tool.poetry) {
    const poetry = "POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry";
    const setup = `${poetry} install --no-interaction${extras.map((name) => ` --extras ${name}`).join("")}`;
    return { setup, python: "poetry run python", sources: ["poetry.lock"].filter(folder.has) };
  }
  if (folder.has("Pipfile")) {
    const install = folder.has("Pipfile.lock") ? "sync" : "install --skip-lock";
    return { setup: `PIPENV_VENV_IN_PROJECT=1 pipenv ${install} --dev`, python: "pipenv run python", sources: [] };
  }
  return pipEnvironment(folder, pyproject, extras, usesPytest);
}

async function pipEnvironment(
  folder: Folder,
  pyproject: Pyproject,
  extras: string[],
  pytest: boolean,
): Promise<Environment> {
  const sources = await requirementFiles(folder);
  const legacy = await filesMatching(folder, ["setup.py", "setup.cfg"], /\b(install_requires|ext_modules)\b/);
  const hasSrc = folder.paths.some((file) => /^src\/.*\.py$/.test(file));
  const needsInstall =
    (await isPackage(folder, pyproject, hasSrc)) ||
    legacy.length + extras.length + (pyproject.project?.dependencies.length ?? 0) > 0 ||
    pyproject.project?.dynamic.includes("dependencies") ||
    /^(maturin|scikit_build|mesonpy)/.test(pyproject["build-system"]?.["build-backend"] ?? "");
  const wanted = [
    ...sources.flatMap((path) => ["-r", path]),
    ...(needsInstall ? ["-e", extras.length > 0 ? `.[${extras.join(",")}]` : "."] : []),
    ...new Set(TEST_GROUPS.flatMap((name) => groupPackages(pyproject, name))),
    ...(pyproject.tool.uv?.["dev-dependencies"] ?? []),
  ];
  const path = !needsInstall && hasSrc ? "PYTHONPATH=src " : "";
  if (wanted.length === 0 && !pytest) return { setup: null, python: `${path}python3`, sources };

  const packages = [...wanted, ...(pytest && !wanted.includes("pytest") ? ["pytest"] : [])].map(shellWord).join(" ");
  // When only the runner is wanted, a copy that the machine already has will do, with no network.
  const venv = `python3 -m venv ${wanted.length === 0 ? "--system-site-packages " : ""}.venv`;
  const setup = pyproject.tool.uv
    ? `uv venv --allow-existing .venv && uv pip install --python .venv ${packages}`
    : `${venv} && .venv/bin/python -m pip install ${packages}`;
  return { setup, python: `${path}.venv/bin/python`, sources };
}

/** Its tests and scripts may need its entry points and metadata. With no build system named, only a src layout surely builds. */
async function isPackage(folder: Folder, pyproject: Pyproject, hasSrc: boolean): Promise<boolean> {
  if (pyproject.tool.uv?.package === false) return false;
  if (/\bsetup\(/.test(await folder.text("setup.py"))) return true;
  if (!pyproject["build-system"]) return hasSrc && pyproject.project !== undefined;
  return Boolean(pyproject.project ?? pyproject.tool.flit) || /^\[metadata\]/m.test(await folder.text("setup.cfg"));
}
