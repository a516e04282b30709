// `npm start`: installs and builds whatever is missing or stale, then runs `muster` with the arguments given.
import { delimiter } from "node:path";
import { install, main } from "./steps.mjs";

await main(install);
await import("./build.mjs");

// npm puts Muster's own tools on PATH; a project's checks must not find them there.
process.env.PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.endsWith("node_modules/.bin"))
  .join(delimiter);
process.chdir(process.env.INIT_CWD ?? ".");
await import("../dist/cli.js");
