name: pacman
description: Six agents build a multiplayer maze-chase game in an empty folder. Its checks play the game in a real browser.
inputs:
  title:
    type: string
    description: The name of the game
    default: Lantern Moths
  players:
    type: choice
    description: How many people play, at one keyboard
    options: ["2", "3", "4"]
    default: "2"
  theme:
    type: text
    description: Who the players are, what they collect, and what hunts them
    default: Moths gather sparks in a hedge maze at night, hunted by the ghosts of snuffed candles.
setup: null
checks:
  tests:
    run: node --test
    whole: true
  acceptance:
    run: node "$MUSTER_FACTORY/acceptance/play.mjs" --players {{players}}
    whole: true
    exclusive: true
    timeout: 90
goal: |
  Build "{{title}}", a maze-chase game in the manner of Pac-Man, for {{players}} players at one keyboard, in a browser.

  Theme: {{theme}}

  It succeeds if friends who have never seen it understand it in ten seconds, shout at each other within a minute, and
  ask for another round. Names, characters, mazes, art and sounds are your own: take none from an existing game.

  ## The game

  - The players share a maze, its pellets and its ghosts, and race for the highest score. They pass through each other.
  - A pellet scores 10. A power pellet scores 50, and for some seconds lets the player who ate it, and only that player,
    eat ghosts for rising points and take points from any rival that it touches. Everyone can see who has the power,
    and when it is about to end.
  - Four ghosts each hunt in a way that a player can learn and exploit: say, one follows, one cuts off, one goes for
    whoever leads, and one guards the richest corner. They come in waves, with a breath between. They are a little slower
    than a player, so that being caught is one's own mistake.
  - Each player has 3 lives. One who is caught loses a life and returns at its start, safe for 2 s, while the others play
    on. One who is out of lives returns with one life on the next level, so nobody watches for long.
  - A cleared maze leads to the next of at least three, each faster. A level takes a minute or two. Mazes have loops, side
    tunnels and no dead ends, and every start is as good as any other. Now and then a prize appears where all must race for it.
  - The game is over when no player has a life left. It names the winner, and one key starts a rematch.

  ## How it feels

  - Steering comes first. A turn pressed early is remembered and taken at the next opening, and turning back is instant.
    Motion is smooth, and has the same speed at any frame rate.
  - Whatever happens can be seen and heard: figures animate and face where they go, points float up, a catch has weight.
    Sounds are synthesised, begin after the first key, and M mutes them. Respect `prefers-reduced-motion`.
  - The opening screen shows the title, the rules in three lines, and each player's figure and keys. Scores and lives are
    always in view. Players differ in shape as well as in colour.

  ## How it is built

  Plain ES modules and a canvas, with no packages, no build step and nothing from the network. On Node 20, `npm start`
  serves the game at http://127.0.0.1:$PORT/ (8080 without `$PORT`), and `npm test` runs `node --test`. The rules know
  nothing of the browser, and take time and chance as arguments, so that tests can play them.

  ## The contract

  The acceptance check plays the game with real keys in a window of 1000 by 800, and compares the state with the pixels.
  Run it from the project's root. With `--shots "$TMPDIR/shots"` it keeps its screenshots for you to look at.

      node "$MUSTER_FACTORY/acceptance/play.mjs" --players {{players}}

  **Keys.** For up, left, down and right, player 1 has the arrows, player 2 W A S D, player 3 I J K L, and player 4 T F G H.
  The page opens in the phase `ready`. Enter starts play at once, P pauses and resumes, and R at any time returns to
  `ready` with a new game. No key scrolls the page, and nothing is thrown or logged as an error.

  **Movement.** A player stands still until its first key, then runs at 5 to 9 tiles a second until a wall stops it in the
  middle of a tile. The first ghost sets out within 1 s of Enter, at 4 tiles a second or more, and turns round in a dead end.

  **Levels.** A level is rows of `#` wall, `.` pellet, `o` power pellet, space for floor, `-` a door for ghosts only,
  `1` to `4` a player's start, and `G` a ghost's start. Starts are floor, and the digits of absent players are ignored.
  `/?level=ROWS`, with the rows joined by `/` and URL-encoded, plays that level in place of the first, also after R.
  Take it as it is: it may be tiny, and have no ghost, no door, dead ends and parts that cannot be reached. It has one ghost
  for each `G`, and no prizes. Your own first level has at least 100 pellets.

  **State.** `window.game.state()` changes nothing, and returns plain data:

      {
        phase: "ready" | "playing" | "paused" | "over",
        maze: ["#####", "# .o#", ...],    // as it is now: starts and eaten pellets are spaces
        board: { left, top, tile },       // the maze's corner in the window, and a tile's side (16 or more), in CSS pixels
        colors: { wall, pellet },         // every colour is "#rrggbb"
        players: [{ x, y, color, score, lives }],   // in order; x and y count tiles, and are whole in a tile's middle
        ghosts: [{ x, y, color }],
      }

  **Screen.** The whole maze is in the window. A figure's `color` fills at least a quarter of its tile, `colors.pellet` is
  at the middle of each pellet, and `colors.wall` is on every wall tile beside a floor, as a fill or as a line at least 2
  pixels wide. These colours are at least 100 apart in RGB from each other and from the floor. A pause shows the bare,
  undimmed maze with every figure, and without particles, trails, floating points or shake: put its notice beside the maze.
