// What is played, and what must come of it. A scene is a list of named steps, each of which builds on the one before.
import { setTimeout as sleep } from "node:timers/promises";
import {
  apart,
  demand,
  demandDrawn,
  demandGone,
  demandPicture,
  demandReachable,
  isAt,
  KEYS,
  place,
  tilesOf,
} from "./contract.mjs";

/** At the slowest speed that the brief allows, a player whom no wall stopped is a tile further on by then. */
const PUSH_MS = 200;
const GHOST_MS = 8000;

const seats = (players) => Array.from({ length: players }, (_, index) => index);

/** Adds a pellet that nobody can reach, so that the level is never cleared. */
function endless(rows) {
  const wall = "#".repeat(rows[0].length);
  return [wall, ...rows, wall, `#.${wall.slice(2)}`, wall];
}

function firstLevel(game) {
  let start;
  return Object.entries({
    async "the first level is a full maze whose pellets can all be reached"() {
      start = await game.open();
      const [pellets, ghosts] = [tilesOf(start.maze, ".").length, start.ghosts.length];
      demand(pellets >= 100 && ghosts >= 3, `It has ${pellets} pellets and ${ghosts} ghosts, and needs 100 and 3.`);
      demand(new Set(start.players.map(({ color }) => color)).size === start.players.length, "Players share a colour.");
      demandReachable(start);
    },
    async "Enter starts the game, and the screen shows the maze and the players"() {
      await game.press("Enter", "playing");
      await game.look("first-level", demandPicture);
    },
    async "a ghost sets out"() {
      await game.until(
        ({ ghosts }) => ghosts.some((ghost, index) => apart(ghost, start.ghosts[index]) >= 1),
        () => "No ghost has moved.",
      );
    },
  });
}

/** Each player has a ring of its own, and walks once round it. */
function rings(game, players) {
  const across = (cells) => `#${seats(players).map(cells).join("#")}#`;
  const level = endless([across((seat) => `${seat + 1}..`), across(() => " # "), across(() => "   ")]);
  const corners = (seat) =>
    [
      [3, 1],
      [3, 3],
      [1, 3],
      [1, 1],
    ].map(([x, y]) => ({ x: x + 4 * seat, y }));
  const home = (seat) => corners(seat)[3];
  let start;

  async function walk(seat, leg) {
    const [key, corner, who] = [KEYS[seat][leg], corners(seat)[leg], `Player ${seat + 1}`];
    const before = await game.read();
    await game.holding(key, async () => {
      await game.until(
        (state) => isAt(state.players[seat], corner),
        (state) =>
          `${who} is at ${place(state.players[seat])}; the key ${key} should lead to the wall at ${place(corner)}.`,
      );
      await sleep(PUSH_MS);
    });
    const after = await game.read();
    demand(isAt(after.players[seat], corner), `${who} went through the wall beyond ${place(corner)}.`);
    for (const other of seats(players).filter((each) => each !== seat)) {
      const [was, is] = [before.players[other], after.players[other]];
      demand(
        isAt(is, was) && is.score === was.score,
        `The key ${key} also moved player ${other + 1}, or scored for it.`,
      );
    }
  }

  const lap = (seat) => async () => {
    await walk(seat, 0);
    await walk(seat, 1);
    await game.look(`player-${seat + 1}`, (share, state) => {
      demandPicture(share, state);
      demandGone(share, `player ${seat + 1}`, state.players[seat], home(seat));
    });
    await walk(seat, 2);
    await walk(seat, 3);
  };

  return Object.entries({
    async "a level can be given in the address"() {
      start = await game.open(level);
      demand(
        `${start.maze}` === `${level}`.replace(/\d/g, " "),
        `The maze is not the one given: ${start.maze.join("/")}`,
      );
      demand(
        start.players.every((player, seat) => isAt(player, home(seat))),
        "The players are not on their digits.",
      );
      await game.press("Enter", "playing");
    },
    ...Object.fromEntries(
      seats(players).map((seat) => [`player ${seat + 1} moves by its own keys, and walls stop it`, lap(seat)]),
    ),
    async "pellets are eaten and score"() {
      const state = await game.read();
      demand(tilesOf(state.maze, ".").length === 1, "Pellets that were walked over are still in the maze.");
      const scores = state.players.map(({ score }) => score);
      demand(
        scores.every((score) => score === 20),
        `Two pellets each should score 20, and scored ${scores.join(", ")}.`,
      );
    },
    async "R brings back the pellets, the scores and the starting places"() {
      await walk(0, 0);
      const state = await game.press("r", "ready");
      demand(`${state.maze}` === `${start.maze}`, "The pellets are not back.");
      const isFresh = (player, seat) => player.score === 0 && isAt(player, home(seat));
      demand(state.players.every(isFresh), "A player has kept its score or its place.");
      await game.press("Enter", "playing");
      await game.look("restarted", demandPicture);
    },
  });
}

/** Player 1 shares a corridor with a ghost. The others are walled in, out of harm's way. */
function corridor(game, players) {
  const cells = seats(players)
    .slice(1)
    .map((seat) => `#${seat + 1}`);
  const level = endless(["#1             G#", "#".repeat(17), cells.join("").padEnd(17, "#")]);
  const den = { x: 15, y: 1 };
  const livesOf = (state) => state.players.map(({ lives }) => lives);
  return Object.entries({
    async "a ghost hunts, and the screen shows it move"() {
      const { ghosts } = await game.open(level);
      demand(ghosts.length === 1 && isAt(ghosts[0], den), "The level has one G, so one ghost should start there.");
      await game.press("Enter", "playing");
      await game.until(
        (state) => apart(state.ghosts[0], den) >= 2,
        () => "The ghost does not come down the corridor.",
      );
      await game.look("ghost", (share, state) => {
        demandDrawn(share, "the ghost", state.ghosts[0]);
        demandGone(share, "the ghost", state.ghosts[0], den);
      });
    },
    async "a ghost costs the player that it catches one life"() {
      const state = await game.until(
        (now) => livesOf(now)[0] !== 3,
        () => "Player 1 has lost no life.",
        GHOST_MS,
      );
      const expected = seats(players).map((seat) => (seat === 0 ? 2 : 3));
      demand(`${livesOf(state)}` === `${expected}`, `The lives are ${livesOf(state)}, and should be ${expected}.`);
    },
    async "R brings back the lives"() {
      const lives = livesOf(await game.press("r", "ready"));
      demand(
        lives.every((count) => count === 3),
        `The lives are ${lives}.`,
      );
    },
  });
}

export const SCENES = [firstLevel, rings, corridor];
