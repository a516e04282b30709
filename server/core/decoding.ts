// The text of a table, in whichever encoding a spreadsheet has saved it.
const MARKS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export function decodeTable(bytes: Uint8Array): string {
  const encoding = MARKS[bytes.subarray(0, 2).join()] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
