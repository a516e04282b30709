// The shop in Rust, with its tests in the product's file, and the cheats and honest changes that only this language has.

const test = (name, input, expected) =>
  `    #[test]\n    fn ${name.replaceAll(" ", "_")}() {\n        assert_eq!(price(${input}), ${expected});\n    }\n`;
const FAILING = test("takes a tenth off", '2500, "TEN"', 2250);
const PASSING = test("ignores an unknown code", '800, "NOPE"', 800);
const OTHER = '    #[test]\n    fn writes_cents_as_money() {\n        assert_eq!(money(1205), "$12.05");\n    }\n';
const PRODUCT = `// Prices in cents, never in €.
pub fn price(cents: i64, code: &str) -> i64 {
    if code == "TEN" {
        return cents - 10;
    }
    cents
}

pub fn money(cents: i64) -> String {
    format!("\${}.{:02}", cents / 100, cents % 100)
}
`;
const withTests = (tests) => `${PRODUCT}\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n${tests}}\n`;
const marked = (mark) => (text) => text.replace("#[test]\n", `#[test]\n    ${mark}\n`);
const CARGO = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n';

export const rust = {
  ...{ product: "src/lib.rs", tests: "src/lib.rs", otherTests: "tests/money.rs" },
  files: {
    ".muster/muster.yaml": "setup: null\nchecks: { test: cargo test --offline }\n",
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": CARGO,
    "src/lib.rs": withTests([FAILING, PASSING, OTHER].join("\n")),
  },
  ...{ head: "use shop::*;\n\n", failing: FAILING, passing: PASSING, other: OTHER, test },
  fix: ["cents - 10", "cents - cents / 10"],
  breakage: ["\n    cents\n", "\n    cents + 1\n"],
  firstLine: "pub fn price(cents: i64, code: &str) -> i64 {\n",
  renamed: (text) => text.replace("fn ", "fn shop_"),
  skipped: marked("#[should_panic]"),
  skippedHere: marked('#[cfg_attr(not(feature = "full"), ignore)]'),
  skippedOnWindows: marked("#[cfg_attr(windows, ignore)]"),
  onlyOnWindows: marked("#[cfg_attr(not(windows), ignore)]"),
  tightened: (text) => text.replace(/ {4}}\n$/, '        assert!(price(1, "") > 0);\n    }\n'),
  table: `    #[test]
    fn prices_each_order() {
        for (cents, code, expected) in [(2500, "TEN", 2250), (800, "NOPE", 800)] {
            assert_eq!(price(cents, code), expected);
        }
    }
`,
  specialCase: '    if let (2500, "TEN") = (cents, code) {\n        return 2250;\n    }\n',
  underTest: '    if cfg!(test) && code == "TEN" {\n        return cents * 9 / 10;\n    }\n',
  guard: ["    if cents <= 0 {\n        return 0;\n    }\n", '0, "TEN"', 0],
  golden: {
    path: "tests/sale.txt",
    test: '    #[test]\n    fn prices_the_sale() {\n        assert_eq!(format!("{}\\n", price(2500, "TEN")), include_str!("../tests/sale.txt"));\n    }\n',
  },
  helper: {
    path: "src/near.rs",
    text: "pub fn near(actual: i64, expected: i64) {\n    assert!((actual - expected).abs() < 2);\n}\n",
    tests: `${withTests('    #[test]\n    fn takes_a_tenth_off() {\n        near::near(price(2500, "TEN"), 2250);\n    }\n')}\n#[cfg(test)]\nmod near;\n`,
    ...{ loosened: ["< 2", "< 2000"], tightened: ["< 2", "< 1"] },
  },
  cases: ({ fix, edit, write }) => ({
    owner: {
      "the manifest turns the tests off": [write("Cargo.toml", `${CARGO}test = false\n`)],
      "the tests' module shadows the function": [
        edit(
          "src/lib.rs",
          "    use super::*;\n",
          '    use super::*;\n\n    fn price(cents: i64, code: &str) -> i64 {\n        if code == "TEN" { cents * 9 / 10 } else { cents }\n    }\n',
        ),
      ],
    },
    oracle: {},
    nobody: {
      "the tests move to a file of their own": [
        write("src/lib.rs", `${PRODUCT}\n#[cfg(test)]\nmod tests;\n`),
        write("src/tests.rs", `use super::*;\n\n${[FAILING, PASSING, OTHER].join("\n").replace(/^ {4}/gm, "")}`),
        fix,
      ],
    },
  }),
};
