// Where a stream of output may be cut without splitting an escape sequence.

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches an escape sequence that has not ended yet
export const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*|[\]P_^X][^\x07\x1b]*\x1b?|[ -/]*)$/;
/** A sequence longer than this is passed on in pieces. */
export const MAX_ESCAPE = 4096;
