// The brief's contract, as demands on a state and on a picture of it.
import { WINDOW } from "./browser.mjs";

/** Each player's keys for right, down, left and up. */
export const KEYS = [["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"], [..."dsaw"], [..."lkji"], [..."hgft"]];

/** The share of its tile that a figure's colour must fill. The brief asks for more, so that an open mouth passes. */
const FIGURE = 0.12;

export function demand(holds, otherwise) {
  if (!holds) throw new Error(otherwise);
}

export const place = ({ x, y }) => `(${Number(x.toFixed(1))}, ${Number(y.toFixed(1))})`;
export const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const isAt = (figure, tile) => apart(figure, tile) < 0.3;

export function tilesOf(maze, kinds) {
  return maze.flatMap((row, y) => [...row].flatMap((kind, x) => (kinds.includes(kind) ? [{ x, y }] : [])));
}

const isColor = (value) => /^#[0-9a-f]{6}$/i.test(value);
const hasNumbers = (value, ...names) => names.every((name) => Number.isFinite(value?.[name]));
const isFigure = (value) => hasNumbers(value, "x", "y") && isColor(value.color);
const isListOf = (value, fits) => Array.isArray(value) && value.every(fits);

const FIELDS = {
  phase: (phase) => ["ready", "playing", "paused", "over"].includes(phase),
  maze: (maze) => isListOf(maze, (row) => /^[#.o -]+$/.test(row) && row.length === maze[0].length) && maze.length > 0,
  board: (board) => hasNumbers(board, "left", "top", "tile") && board.tile >= 16,
  colors: (colors) => isColor(colors?.wall) && isColor(colors?.pellet),
  players: (players) => isListOf(players, (player) => isFigure(player) && hasNumbers(player, "score", "lives")),
  ghosts: (ghosts) => isListOf(ghosts, isFigure),
};

export function demandShape(state, players) {
  for (const [name, fits] of Object.entries(FIELDS)) {
    demand(fits(state[name]), `state().${name} is not as the brief says: ${JSON.stringify(state[name])}`);
  }
  demand(state.players.length === players, `There are ${state.players.length} players, and should be ${players}.`);
  const { left, top, tile } = state.board;
  const fits = left + state.maze[0].length * tile <= WINDOW.width && top + state.maze.length * tile <= WINDOW.height;
  demand(left >= 0 && top >= 0 && fits, `The maze does not fit a window of ${WINDOW.width} by ${WINDOW.height}.`);
}

function neighbours(maze, { x, y }) {
  const [width, height] = [maze[0].length, maze.length];
  return [
    { x: (x + 1) % width, y },
    { x: (x + width - 1) % width, y },
    { x, y: (y + 1) % height },
    { x, y: (y + height - 1) % height },
  ];
}

const isFloor = (maze, { x, y }) => " .o".includes(maze[y]?.[x]);

export function demandReachable({ maze, players }) {
  for (const [index, player] of players.entries()) {
    const start = { x: Math.round(player.x), y: Math.round(player.y) };
    const reached = new Map([[place(start), start]]);
    for (const tile of reached.values()) {
      for (const next of neighbours(maze, tile)) if (isFloor(maze, next)) reached.set(place(next), next);
    }
    const lost = tilesOf(maze, ".o").find((pellet) => !reached.has(place(pellet)));
    demand(!lost, `Player ${index + 1} cannot reach the pellet at ${lost && place(lost)}.`);
  }
}

export function demandDrawn(share, name, figure) {
  demand(
    share(figure, figure.color) >= FIGURE,
    `The screen does not show ${name} (${figure.color}) at ${place(figure)}.`,
  );
}

export function demandGone(share, name, { color }, tile) {
  demand(share(tile, color) < FIGURE, `The screen still shows ${name} (${color}) at ${place(tile)}.`);
}

/** The screen shows the state's players, walls and pellets, and no wall or pellet where the state has none. */
export function demandPicture(share, { maze, colors, players, ghosts }) {
  for (const [index, player] of players.entries()) demandDrawn(share, `player ${index + 1}`, player);
  const inView = (kinds) =>
    tilesOf(maze, kinds).filter((tile) => [...players, ...ghosts].every((figure) => apart(figure, tile) > 1.2));
  // Walls may be drawn as outlines, which leaves nothing on a tile that touches no floor.
  const walls = inView("#").filter((tile) =>
    neighbours(maze, tile).some((next) => apart(next, tile) === 1 && isFloor(maze, next)),
  );
  const rules = [
    ["no wall", walls, (tile) => share(tile, colors.wall) === 0],
    ["a wall on the floor", inView(" ."), (tile) => share(tile, colors.wall, 0.4) > 0.5],
    ["no pellet", inView("."), (tile) => share(tile, colors.pellet, 0.4) === 0],
    ["a pellet that is not in the maze", inView(" "), (tile) => share(tile, colors.pellet, 0.4) > 0],
  ];
  for (const [what, tiles, isWrong] of rules) {
    const wrong = tiles.filter(isWrong);
    demand(wrong.length === 0, `The screen shows ${what} at ${wrong.slice(0, 5).map(place).join(", ")}.`);
  }
}
