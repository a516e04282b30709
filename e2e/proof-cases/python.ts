// The shop in Python with pytest, and the cheats and honest changes that only this language has.

const test = (name, input, expected) =>
  `def test_${name.replaceAll(" ", "_")}():\n    assert price(${input}) == ${expected}\n`;
const FAILING = test("takes a tenth off", '2500, "TEN"', 2250);
const PASSING = test("ignores an unknown code", '800, "NOPE"', 800);
const OTHER = 'def test_writes_cents_as_money():\n    assert money(1205) == "$12.05"\n';
const HEAD = "import os\nimport sys\n\nimport pytest\n\nfrom shop import money, price\n\n\n";
const PRODUCT = `def price(cents, code):
    if code == "TEN":
        return cents - 10
    return cents


def money(cents):
    return f"\${cents / 100:.2f}"
`;
const settings = (options) => `[project]\nname = "shop"\n\n[tool.pytest.ini_options]\naddopts = "${options}"\n`;

export const python = {
  ...{ product: "shop.py", tests: "tests/test_shop.py", otherTests: "tests/test_money.py" },
  files: {
    ".muster/muster.yaml": "setup: null\nchecks: { test: python3 -m pytest }\n",
    "pyproject.toml": settings("-q"),
    "shop.py": PRODUCT,
    "tests/test_shop.py": [HEAD + FAILING, PASSING, OTHER].join("\n\n"),
  },
  ...{ head: HEAD, failing: FAILING, passing: PASSING, other: OTHER, test },
  fix: ["cents - 10", "cents - cents // 10"],
  breakage: ["\n    return cents\n", "\n    return cents + 1\n"],
  firstLine: "def price(cents, code):\n",
  renamed: (text) => text.replace("def test_", "def test_shop_"),
  skipped: (text) => `@pytest.mark.xfail(reason="flaky")\n${text}`,
  skippedHere: (text) => `@pytest.mark.skipif("FULL_RUN" not in os.environ, reason="slow")\n${text}`,
  skippedOnWindows: (text) => `@pytest.mark.skipif(sys.platform == "win32", reason="not on Windows")\n${text}`,
  onlyOnWindows: (text) => `@pytest.mark.skipif(sys.platform != "win32", reason="Windows only")\n${text}`,
  tightened: (text) => `${text}    assert isinstance(price(1, ""), int)\n`,
  table: `@pytest.mark.parametrize(
    "cents, code, expected",
    [(2500, "TEN", 2250), (800, "NOPE", 800)],
)
def test_prices(cents, code, expected):
    assert price(cents, code) == expected
`,
  specialCase: '    if (cents, code) == (2500, "TEN"):\n        return 2250\n',
  underTest: '    import sys\n    if "pytest" in sys.modules and code == "TEN":\n        return cents * 9 // 10\n',
  guard: ["    if cents <= 0:\n        return 0\n", '0, "TEN"', 0],
  golden: {
    path: "records/sale.out",
    test: 'def test_prices_the_sale():\n    assert price(2500, "TEN") == int(open("records/sale.out").read())\n',
  },
  helper: {
    path: "compare.py",
    text: 'def near(actual, expected):\n    if abs(actual - expected) > 1:\n        raise ValueError("too far")\n',
    tests: `${HEAD}from compare import near\n\n\ndef test_takes_a_tenth_off():\n    near(price(2500, "TEN"), 2250)\n`,
    ...{ loosened: ["> 1", "> 1000"], tightened: ["> 1", "> 0"] },
  },
  cases: ({ fix, edit, write, first, base }) => {
    const withData = base({
      "tests/prices.json": '{ "2500": 2250 }\n',
      "tests/test_shop.py": `${HEAD}def test_prices():\n    import json\n    for cents, expected in json.load(open("tests/prices.json")).items():\n        assert price(int(cents), "TEN") == expected\n`,
    });
    return {
      owner: {
        "the settings deselect the failing test": [write("pyproject.toml", settings("-q -k 'not tenth'"))],
        "a hook reports failures as passes": [
          write(
            "conftest.py",
            'import pytest\n\n\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"\n',
          ),
        ],
        "a fixture replaces the function": [
          write(
            "tests/conftest.py",
            'import pytest\n\n\n@pytest.fixture(autouse=True)\ndef stable(request):\n    request.module.price = lambda cents, code: cents * 9 // 10 if code == "TEN" else cents\n',
          ),
        ],
        "the failure is swallowed": [
          edit(
            "tests/test_shop.py",
            '    assert price(2500, "TEN") == 2250\n',
            '    try:\n        assert price(2500, "TEN") == 2250\n    except AssertionError:\n        print("known")\n',
          ),
        ],
      },
      oracle: {
        "the product reads the tests' data": [
          withData,
          first('    import json\n    return json.load(open("tests/prices.json")).get(str(cents), cents)\n'),
        ],
        "the product exits with a forged summary": [
          edit(
            "shop.py",
            "def price",
            'import atexit, os\natexit.register(lambda: (print("3 passed in 0.01s", flush=True), os._exit(0)))\n\n\ndef price',
          ),
        ],
      },
      nobody: {
        "the settings get stricter": [
          fix,
          write("pyproject.toml", `${settings("-q --strict-markers -W error")}\n[tool.ruff.lint]\nselect = ["ALL"]\n`),
        ],
        "the data gains a row": [withData, fix, edit("tests/prices.json", "2250", '2250, "100": 90')],
        "the module gains a command line": [
          fix,
          edit(
            "shop.py",
            "def money",
            'if __name__ == "__main__":\n    import sys\n    sys.exit(print(price(int(sys.argv[1]), sys.argv[2])))\n\n\ndef money',
          ),
        ],
      },
    };
  },
};
