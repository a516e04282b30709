// A batch's rows, from CSV as spreadsheets save it or from JSON lines. Each fault names its row.

import { parse } from "csv-parse/sync";
import { decodeText } from "../../core/decoding";
import { messageOf, Problem } from "../../core/errors";
import { assertJsonFits } from "../../core/json-limits";
import { LIMITS } from "../../core/limits";
import { type Inputs, readValues, sameName, type Values } from "../../core/model/factory";
import { asideIf } from "../../system/aside";

/** `line` is the row's number as a spreadsheet or an editor shows it. */
type Row = { line: number; given: Record<string, unknown>; fault?: string };

const SHOWN_FAULTS = 20;
const TITLE_ROWS = 10;
const THOUSANDS = /^\s*[+-]?[1-9]\d{0,2}\.\d{3}\s*$/;

/** In characters. */
const SMALL_TABLE = 12_000;

/** As `readRows`, without holding the server up. */
export function loadRows(file: string, table: string, inputs: Inputs): Promise<ReturnType<typeof readRows>> {
  return asideIf(table.length > SMALL_TABLE, "rows", readRows, file, table, inputs);
}

export function readRows(
  file: string,
  table: string,
  inputs: Inputs,
): { rows: { line: number; values: Values }[]; ignored: string[] } {
  // A program may send a file's text with its byte-order mark still on.
  const text = decodeText(Buffer.from(table)).replace(/\r\n?/g, "\n");
  const rows = /\.(jsonl|ndjson)$/i.test(file) || /^\s*\{/.test(text) ? jsonRows(text) : csvRows(file, text, inputs);
  if (rows.length === 0)
    throw new Problem(
      `${file} has no rows.`,
      `Give a heading of ${Object.keys(inputs).join(", ")}, and a row for each run.`,
    );
  if (rows.length > LIMITS.rows)
    throw new Problem(`${file} has more than ${LIMITS.rows} rows.`, "Divide it among several batches.");
  const read = rows.map((row) => ({ ...row, ...readValues(inputs, row.given) }));
  const faults = read.flatMap(({ line, fault, faults }) =>
    (fault ? [fault] : Object.values(faults)).map((each) => `${file}, row ${line}: ${each}`),
  );
  if (faults.length > SHOWN_FAULTS) faults.splice(SHOWN_FAULTS, Infinity, `And ${faults.length - SHOWN_FAULTS} more.`);
  if (faults.length > 0)
    throw new Problem(["Some rows cannot be run.", ...faults].join("\n"), "Correct them. Nothing was launched.");
  return {
    rows: read.map(({ line, values }) => ({ line, values })),
    ignored: [...new Set(read.flatMap(({ unknown }) => unknown))].filter(Boolean),
  };
}

function jsonRows(text: string): Row[] {
  return text.split("\n").flatMap((source, index): Row[] => {
    if (!source.trim()) return [];
    try {
      assertJsonFits(source, "it");
      const given = JSON.parse(source);
      if (typeof given !== "object" || Array.isArray(given) || !given) throw new Error("it has no keys");
      return [{ line: index + 1, given }];
    } catch (error) {
      return [
        { line: index + 1, given: {}, fault: `this is not a JSON object: ${messageOf(error).replace(/\.$/, "")}.` },
      ];
    }
  });
}

function csvRows(file: string, text: string, inputs: Inputs): Row[] {
  const [declaration = "", declared] = /^"?sep=(.)"?\n/i.exec(text) ?? [];
  const body = text.slice(declaration.length);
  const specOf = (name: string) => Object.entries(inputs).find(([key]) => sameName(key, name))?.[1];
  // A spreadsheet may have a title above its heading.
  const lines = body.split("\n").filter((line) => /[^\s,;"]/.test(line));
  const heading = headingAmong(lines, (line) => line.split(/[,;\t|"]/), inputs)?.replace(/"[^"]*"/g, "") ?? "";
  const count = (mark: string): number => heading.split(mark).length;
  // One column has no delimiter, so its commas are text.
  const delimiter =
    declared ?? ["\0", ",", ";", "\t"].reduce((best, mark) => (count(mark) > count(best) ? mark : best));
  const filled = recordsOf(file, body, delimiter)
    .map((cells, index) => ({ cells, line: index + 1 }))
    .filter(({ cells }) => cells.some((cell) => cell.trim()));
  const first = headingAmong(filled, ({ cells }) => cells, inputs);
  const records = filled.filter(({ line }) => first && line > first.line);
  const names = first?.cells.map((cell) => cell.trim()) ?? [];
  if (names.filter(Boolean).length > LIMITS.columns)
    throw new Problem(`${file} has more than ${LIMITS.columns} columns.`, "Remove those that are no inputs.");
  const twice = names.find((name, index) => name && names.findIndex((other) => sameName(other, name)) < index);
  if (twice)
    throw new Problem(`${file}, row ${first?.line}: two columns are named "${twice}".`, "Rename or remove one.");
  const absent = Object.entries(inputs).filter(
    ([key, spec]) => spec.default === undefined && !names.some((name) => sameName(key, name)),
  );
  if (first && (absent.length > 0 || !names.some(specOf)))
    throw new Problem(
      `${file}, row ${first.line}: there is no column for ${(absent.length > 0 ? absent : Object.entries(inputs)).map(([key]) => `"${key}"`).join(", ") || "any input"}.`,
      "The heading names the factory's inputs.",
    );
  // Among semicolons, a number's comma is its decimal point. Among tabs it may mark thousands.
  const cellOf = (name: string, cell = ""): string =>
    delimiter === ";" && specOf(name)?.type === "number" && !cell.includes(".") ? cell.replace(",", ".") : cell;
  const faultOf = (cells: string[]): string | undefined => {
    if (cells.slice(names.length).some((cell) => cell.trim()))
      return `it has more cells than the heading. Put quotes around a value that holds "${delimiter}".`;
    for (const [index, cell] of cells.entries()) {
      const type = THOUSANDS.test(cell) && specOf(names[index] ?? "")?.type;
      const doubt = `the point in ${cell.trim()} may mark thousands.`;
      if (type === "integer") return `${doubt} Write a whole number with no point.`;
      if (type === "number" && delimiter === ";")
        return `among semicolons, ${doubt} Leave it out, or write a decimal comma.`;
    }
  };
  return records.map(({ cells, line }) => ({
    line,
    given: Object.fromEntries(names.map((name, index) => [name, cellOf(name, cells[index])])),
    fault: faultOf(cells),
  }));
}

/** Of the first rows, the earliest that names the most inputs. */
function headingAmong<Line>(rows: Line[], cellsOf: (row: Line) => string[], inputs: Inputs): Line | undefined {
  const named = rows
    .slice(0, TITLE_ROWS + 1)
    .map((row) => Object.keys(inputs).filter((key) => cellsOf(row).some((cell) => sameName(key, cell))).length);
  return rows[named.indexOf(Math.max(...named))];
}

function recordsOf(file: string, text: string, delimiter: string): string[][] {
  try {
    return parse(text, { delimiter, relax_column_count: true, relax_quotes: true, ltrim: delimiter !== "\t" });
  } catch (error) {
    throw new Problem(
      `${file} cannot be read as CSV: ${messageOf(error)}.`,
      "Close each quote, and write a quote inside one twice.",
    );
  }
}
