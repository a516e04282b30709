// A model provider on loopback, set up as the user's own in Pi's settings.
import { once } from "node:events";
import { createServer } from "node:http";

export async function useProvider(world, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const provider = {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    api: "openai-completions",
    apiKey: "not-a-key",
    models: [{ id: "local" }],
  };
  world.write(world.home, { ".pi/agent/models.json": JSON.stringify({ providers: { mock: provider } }) });
  return server;
}
