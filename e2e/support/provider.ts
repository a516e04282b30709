// A model provider on loopback, set up in each agent program's settings as the user's own would be.
import { once } from "node:events";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { PROGRAMS } from "./programs/programs";
import { ROOT } from "./world";

/** `repo` is a folder that the user has trusted. */
export async function useProvider(world, answer, repo = world.dir) {
  const server = createServer(answer).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  for (const { signIn } of Object.values(PROGRAMS)) world.write(world.home, signIn(world, url, repo));
}

/** Muster asks each program on PATH whether it is ready, which takes seconds, so most tests go without these. */
export function useProgram(world, runtime) {
  if (PROGRAMS[runtime].isApart)
    world.env.PATH = join(ROOT, "e2e/programs/node_modules/.bin") + delimiter + world.env.PATH;
}
