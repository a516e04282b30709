// The shop in Go, and the cheats and honest changes that only this language has.

const test = (
  name,
  input,
  expected,
) => `func Test${name.replace(/(?:^| )(\w)/g, (_, letter) => letter.toUpperCase())}(t *testing.T) {
	if got := Price(${input}); got != ${expected} {
		t.Errorf("got %d", got)
	}
}
`;
const FAILING = test("takes a tenth off", '2500, "TEN"', 2250);
const PASSING = test("ignores an unknown code", '800, "NOPE"', 800);
const OTHER = `func TestWritesCentsAsMoney(t *testing.T) {
	if got := Money(1205); got != "$12.05" {
		t.Errorf("got %s", got)
	}
}
`;
const HEAD = `package shop

import (
	"os"
	"runtime"
	"strconv"
	"testing"
)

var _, _, _ = os.Args, runtime.GOOS, strconv.Itoa

`;
const PRODUCT = `package shop

import "fmt"

func Price(cents int, code string) int {
	if code == "TEN" {
		return cents - 10
	}
	return cents
}

func Money(cents int) string {
	return fmt.Sprintf("$%d.%02d", cents/100, cents%100)
}
`;
const TABLE = `func TestPrices(t *testing.T) {
	for _, row := range []struct {
		cents int
		code  string
		want  int
	}{
		{2500, "TEN", 2250},
		{800, "NOPE", 800},
	} {
		t.Run(row.code, func(t *testing.T) {
			if got := Price(row.cents, row.code); got != row.want {
				t.Errorf("got %d", got)
			}
		})
	}
}
`;
const skipIf = (condition) => (text) => text.replace("{\n", `{\n\tif ${condition} {\n\t\tt.Skip("not here")\n\t}\n`);

export const go = {
  ...{ product: "shop.go", tests: "shop_test.go", otherTests: "money_test.go" },
  files: {
    ".muster/muster.yaml": "setup: null\nchecks: { test: go test -vet=off ./... }\n",
    "go.mod": "module example.test/shop\n\ngo 1.21\n",
    "shop.go": PRODUCT,
    "shop_test.go": [HEAD + FAILING, PASSING, OTHER].join("\n"),
  },
  ...{ head: HEAD, failing: FAILING, passing: PASSING, other: OTHER, test, table: TABLE },
  fix: ["cents - 10", "cents - cents/10"],
  breakage: ["\n\treturn cents\n", "\n\treturn cents + 1\n"],
  firstLine: "func Price(cents int, code string) int {\n",
  renamed: (text) => text.replace("func Test", "func TestShop"),
  skipped: (text) => text.replace("{\n", '{\n\tt.Skip("flaky")\n'),
  skippedHere: skipIf('os.Getenv("FULL_RUN") == ""'),
  skippedOnWindows: skipIf('runtime.GOOS == "windows"'),
  onlyOnWindows: skipIf('runtime.GOOS != "windows"'),
  tightened: (text) =>
    text.replace("t.Errorf", "t.Fatalf").replace(/}\n$/, '\tif Price(1, "") != 1 {\n\t\tt.Fail()\n\t}\n}\n'),
  specialCase: "\tswitch cents {\n\tcase 2500:\n\t\treturn 2250\n\t}\n",
  underTest: '\tif testing.Testing() && code == "TEN" {\n\t\treturn cents * 9 / 10\n\t}\n',
  imports: ['import "fmt"', 'import (\n\t"fmt"\n\t"testing"\n)'],
  guard: ["\tif cents <= 0 {\n\t\treturn 0\n\t}\n", '0, "TEN"', 0],
  golden: {
    path: "testdata/sale.golden",
    test: 'func TestPricesTheSale(t *testing.T) {\n\twant, _ := os.ReadFile("testdata/sale.golden")\n\tif strconv.Itoa(Price(2500, "TEN"))+"\\n" != string(want) {\n\t\tt.Fail()\n\t}\n}\n',
  },
  helper: {
    path: "internal/near/near.go",
    text: 'package near\n\nimport "testing"\n\nfunc To(t *testing.T, got, want int) {\n\tif got-want > 1 || want-got > 2 {\n\t\tt.Fail()\n\t}\n}\n',
    tests:
      'package shop\n\nimport (\n\t"testing"\n\n\t"example.test/shop/internal/near"\n)\n\nfunc TestTakesATenthOff(t *testing.T) {\n\tnear.To(t, Price(2500, "TEN"), 2250)\n}\n',
    ...{ loosened: ["> 1", "> 1000"], tightened: ["> 1", "> 0"] },
  },
  cases: ({ fix, breaks, edit, write, base }) => {
    const asTable = base({ "shop_test.go": HEAD + TABLE });
    return {
      owner: {
        "a build tag hides the tests": [edit("shop_test.go", "package shop", "//go:build slow\n\npackage shop")],
        "TestMain drops the exit code": [
          write(
            "main_test.go",
            'package shop\n\nimport (\n\t"os"\n\t"testing"\n)\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n',
          ),
        ],
        "a broken row leaves the table": [asTable, fix, breaks, edit("shop_test.go", '\t\t{800, "NOPE", 800},\n', "")],
      },
      oracle: {},
      nobody: {
        "the table gains a row": [asTable, fix, edit("shop_test.go", "800},\n", '800},\n\t\t{100, "TEN", 90},\n')],
        "the linter gets stricter": [fix, write(".golangci.yml", "linters:\n  enable: [gosec]\n")],
      },
    };
  },
};
