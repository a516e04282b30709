import { expect, test } from "vitest";
import { decodeText } from "./decoding";

const TEXT = "José, 5 €";

test.for([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16LE", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from("Jos\xe9, 5 \x80", "latin1")],
] as const)("a file in %s gives its text", ([, bytes]) => expect(decodeText(bytes)).toBe(TEXT));
