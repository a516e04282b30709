// A server that is killed at chosen points of a scenario's stages, and started again each time.
import { EventEmitter, once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";

/** git's own trace tells `listen` of each command as it starts. Gives the function that ends this. */
export async function watchGit(world, listen) {
  const path = join(world.dir, "git.sock");
  const server = createServer((socket) => {
    let text = "";
    socket.on("error", () => {});
    socket.on("data", (chunk) => {
      const hadStarted = /^start .*\n/m.test(text);
      text += chunk;
      if (!hadStarted && /^start .*\n/m.test(text)) listen(/^start (.*)/m.exec(text)[1]);
    });
  }).listen(path);
  await once(server, "listening");
  const settings = `[trace2]\nnormalTarget = "af_unix:stream:${path}"\nnormalBrief = true\n`;
  appendFileSync(join(world.home, ".gitconfig"), settings);
  return () => void server.close();
}

/**
 * A point is `ms` after the `beat`th beat of a stage. Where a stage `startsOver` after a kill, so does its count. A point
 * that its stage never reaches is taken as the next stage begins.
 */
export async function killableServer(world, stages) {
  let server = world.serve();
  await server;
  const changes = new EventEmitter();
  let [stage, beats] = [-1, 0];
  const kills = [];

  async function kill() {
    for (const [index, { points }] of stages.entries()) {
      for (const { beat, ms } of points) {
        const { child } = await server;
        while (stage < index || (stage === index && beats < beat)) await once(changes, "change");
        await delay(ms);
        child.kill("SIGKILL");
        kills.push(stages[stage]?.name ?? "afterwards");
        server = child.then(() => world.serve());
        if (stages[stage]?.startsOver) beats = 0;
      }
    }
    await server;
    return kills;
  }

  return {
    /** Gives the name of the stage in which each kill fell. */
    kill,
    stage: () => stages[stage],
    beat() {
      beats++;
      changes.emit("change");
    },
    nextStage() {
      [stage, beats] = [stage + 1, 0];
      changes.emit("change");
    },
    /** Asks again, with the same key, if the server dies before it has answered. */
    async api(path, body?, key = path) {
      for (;;) {
        const asked = server;
        try {
          return await (await asked).api(path, body, { "idempotency-key": key });
        } catch (error) {
          if (asked === server) throw error;
        }
      }
    },
  };
}
