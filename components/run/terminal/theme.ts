// How terminals look. They are dark in both themes, since that is what agent programs draw for.
import type { ITerminalOptions } from "@xterm/xterm";

export const FONT_PX = 13;

export const TERMINAL_OPTIONS: ITerminalOptions = {
  fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace',
  fontSize: FONT_PX,
  scrollback: 5000,
  // Marking the matches of a search needs it.
  allowProposedApi: true,
  minimumContrastRatio: 4.5,
  theme: {
    background: "#0c0d10",
    foreground: "#d9dbe1",
    cursor: "#9aa0ff",
    selectionBackground: "#9aa0ff55",
    black: "#282a31",
    red: "#f47174",
    green: "#56c784",
    yellow: "#e9ad4f",
    blue: "#7ea2ff",
    magenta: "#c792ea",
    cyan: "#5cc8d6",
    white: "#d9dbe1",
    brightBlack: "#7d8190",
    brightRed: "#ff9597",
    brightGreen: "#7fe0a6",
    brightYellow: "#f7c978",
    brightBlue: "#a3bdff",
    brightMagenta: "#ddb3f7",
    brightCyan: "#8adfe9",
    brightWhite: "#ffffff",
  },
};

export const MATCH_COLOURS = {
  matchBackground: "#4a3d1c",
  matchOverviewRuler: "#e9ad4f",
  activeMatchBackground: "#8a6318",
  activeMatchColorOverviewRuler: "#f7c978",
};
