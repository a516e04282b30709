// The keeper answers a program's device queries. A real terminal cannot be told not to, so it must never see them.
import { MAX_ESCAPE, UNFINISHED_ESCAPE } from "./escapes";

const [CSI, OSC, DCS] = ["\\x1b\\[", "\\x1b\\]", "\\x1bP"];
const [BODY, END] = ["[^\\x07\\x1b]*", "(?:\\x07|\\x1b\\\\)"];

const QUERIES = {
  attributes: `${CSI}[>=]?[\\d;]*c|\\x1bZ`,
  statusAndCursor: `${CSI}\\??[\\d;]*n`,
  mode: `${CSI}\\??[\\d;]*\\$p`,
  version: `${CSI}>\\d*q`,
  keyboard: `${CSI}\\?\\d*[um]`,
  window: `${CSI}(?:1[1345689]|2[01])(?:;\\d+)?t`,
  settingOrCapability: `${DCS}[$+]q${BODY}${END}`,
  colourOrClipboard: `${OSC}(?:4|5|1\\d|52);(?:${BODY};)?\\?(?:;${BODY})?${END}`,
};
const QUERY = new RegExp(Object.values(QUERIES).join("|"), "g");

/** Gives a filter for one stream of output. A query may be split between two pieces of it. */
export function withoutQueries(): (bytes: Uint8Array) => Buffer {
  let unfinished = "";
  return (bytes) => {
    // Latin-1 keeps every byte as it is, even half of a character.
    const text = unfinished + Buffer.from(bytes).toString("latin1");
    unfinished = UNFINISHED_ESCAPE.exec(text.slice(-MAX_ESCAPE))?.[0] ?? "";
    return Buffer.from(text.slice(0, text.length - unfinished.length).replace(QUERY, ""), "latin1");
  };
}
