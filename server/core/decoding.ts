// The one place where the bytes of a person's file become text.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import isUtf8 from "isutf8";

/** A byte-order mark names the encoding, and is dropped. Spreadsheets save Windows-1252, which has no mark. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
}
