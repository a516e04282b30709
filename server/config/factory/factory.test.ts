import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../../core/decoding";
import { carriedOver, fillTemplate, namesIn, templateOf } from "../../core/model/factory";
import { fillCommand, takesInputAsCode } from "./command-template";
import { readRows } from "./rows";

test("a value stays text in a command, however the placeholder is quoted", () => {
  const template = `printf '%s|' {{v}} "a {{v}}" 'b {{ V }}' "$(printf %s {{v}}.)" # it's done`;
  const marks = fc.constantFrom(
    "'",
    '"',
    "`",
    "$(echo x)",
    "$HOME",
    "\\",
    ";",
    "\n",
    " ",
    "*",
    "{{v}}",
    "$&",
    "é",
    ")",
    "#",
  );
  const holds = fc.property(fc.string({ unit: marks }), (v) => {
    const printed = execFileSync("bash", ["-c", fillCommand(template, { v })], { encoding: "utf8" });
    expect(printed).toBe(`${v}|a ${v}|b ${v}|${v}.|`);
  });
  expect(takesInputAsCode(template, ["v"])).toBe(false);
  fc.assert(holds, { seed: 10, numRuns: 40 });
});

test.for([
  ["sh -c 'echo {{v}}'", true],
  ['env A=1 node -e "f({{v}})"', true],
  ["eval echo {{v}}", true],
  ["sed s/a/{{v}}/ f", true],
  ["sed -e s/a/b/ -e s/c/{{v}}/ f", true],
  ["ls | xargs sed -i s/a/{{v}}/", true],
  ["awk -F , '/{{v}}/' f", true],
  ["node --eval={{v}}", true],
  ["bash -c -- {{v}}", true],
  ["awk -v n={{v}} '$1 == n' f", false],
  ["echo `echo {{v}}`", true],
  ["cat <<E\n{{v}}\nE", true],
  ["echo $(({{v}} + 1))", true],
  ["true # {{v}}", true],
  ["{{v}} now", true],
  ["sed -n 1p {{v}}", false],
  ["grep -e {{v}} f", false],
  ["node -e 'f(process.argv[1])' {{v}}", false],
  ["docker ps --format {{other}}", false],
])("%j could read its input as code: %s", ([command, isCode]) => {
  expect(takesInputAsCode(command, ["v"])).toBe(isCode);
});

const INPUTS = { name: { type: "string" }, unit_price: { type: "number" }, live: { type: "boolean", default: false } };
const valuesIn = (file, bytes) => readRows(file, decodeText(bytes), INPUTS).rows.map(({ values }) => values);

test.for([
  ["a.csv", 'name,unit_price,live\n"é, b",1.5,true\nc,2,\n', "utf8"],
  ["a.CSV", "\uFEFFName;Unit Price;LIVE;Notes\r\n;;;\r\né, b;1,5;TRUE;x\r\n\r\n c ;2;;\r\n;;;\r\n", "utf8"],
  ["a.csv", "sep=;\nname;unit_price;live\né, b;1.5;yes\nc;2", "latin1"],
  ["a.txt", "\uFEFFname\tunit_price\tlive\r\né, b\t1.5\t1\r\nc\t2\t\r\n", "utf16le"],
  [
    "a.jsonl",
    '\uFEFF{"name":"é, b","unit_price":1.5,"live":true}\r\n\r\n{"Name":"c","unit_price":"2","live":null}',
    "utf8",
  ],
])("%s as %j reads like the clean one", ([file, text, encoding]) => {
  expect(valuesIn(file, Buffer.from(text, encoding))).toEqual([
    { name: "é, b", unit_price: 1.5, live: true },
    { name: "c", unit_price: 2, live: false },
  ]);
});

test.for([
  ["name,unit_price\na,1\n\n,x\n", /row 4: "name" is missing.*row 4: "unit_price" must be a number, not "x"/s],
  ["name,price\na,1", /row 1: there is no column for "unit_price"/],
  ["name;unit_price\na;0.125\n1.000;2\nb;12.000", /run.\n[^\n]*row 4: .* 12.000 may mark thousands/],
  ["name;unit_price\na;1.234,56", /row 2: .* not "1.234,56"/],
  ["name,unit_price\na,1,5", /row 2: it has more cells/],
  ['name,unit_price\n"a,1', /cannot be read as CSV/],
  ['{"name":"a","unit_price":1}\n[1]', /row 2: this is not a JSON object/],
  ["name,unit_price\n", /has no rows/],
])("%j is refused with its row", ([text, fault]) => {
  expect(() => valuesIn("t", Buffer.from(text))).toThrow(fault);
});

test.for(["n\n12.000", "n\tx\n12.000\ta", "n,x\n12.000,a"])("%j is not taken for the whole number 12", (text) => {
  expect(() => readRows("t", text, { n: { type: "integer" } })).toThrow(/row 2: .* may mark thousands/);
});

test.for([
  "Spring prices, 2026\n\nname;unit_price\né, b;1,5\n",
  '"Prices; name and cost",\nname,\nname,unit_price\n"é, b",1.5\n',
])("the title above the heading of %j is passed over", (text) => {
  expect(readRows("t", text, INPUTS).rows).toEqual([
    { line: 4, values: { name: "é, b", unit_price: 1.5, live: false } },
  ]);
});

test("a saved template gives back the run's own text, whatever braces that holds", () => {
  const text = fc.string({ unit: fc.constantFrom("{{", "}}", "{", "$", " ", "v", "user", '"', '{{"{{"}}', '{{"$"}}') });
  const holds = fc.property(text, text, (before, after) => {
    const template = templateOf([before, after], ["v"]);
    expect(fillTemplate(template, { v: "5" })).toBe(`${before}5${after}`);
    expect(namesIn(template)).toEqual(["v"]);
  });
  fc.assert(holds, { seed: 16, numRuns: 2000 });
});

test("a row's value follows an input that was renamed, and is dropped with one that was removed", () => {
  expect(carriedOver(INPUTS, { title: "a", unit_price: 1, live: true })).toEqual({
    name: "a",
    unit_price: 1,
    live: true,
  });
  expect(carriedOver(INPUTS, { title: "a", cost: 1, live: true })).toEqual({ live: true });
});
