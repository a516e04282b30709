// A model provider on loopback, set up in each agent program's settings as the user's own would be.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";

/** `repo` is a folder that the user has trusted in Claude Code. */
export async function useProvider(world, answer, repo = world.dir) {
  const server = createServer(answer).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const cost = { input: 5, output: 25, cacheRead: 0, cacheWrite: 0 };
  const mock = {
    baseUrl: `${url}/v1`,
    api: "openai-completions",
    apiKey: "not-a-key",
    models: [{ id: "local", cost, contextWindow: 1e7 }],
  };
  const settings = {
    // Pi 1.x takes Claude Code's token for a key of its own, but not its address, and would prefer that provider.
    ".pi/agent/models.json": JSON.stringify({ providers: { mock, anthropic: { baseUrl: url } } }),
    ".pi/agent/settings.json": JSON.stringify({
      defaultProvider: "mock",
      defaultModel: "local",
      retry: { enabled: false, provider: { maxRetries: 0 } },
    }),
    ".claude.json": JSON.stringify({
      hasCompletedOnboarding: true,
      projects: { [repo]: { hasTrustDialogAccepted: true } },
    }),
    // A real model's name brings the tools that real models get: they call the others from a script.
    ".codex/config.toml": `model = "gpt-6.2-sol"
model_provider = "mock"
analytics.enabled = false
features.plugins = false
tui.screen_reader_detection_done = true
[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`,
  };
  world.write(world.home, settings);
  Object.assign(world.env, {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_AUTH_TOKEN: "not-a-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  });
  return { codexConfig: join(world.home, ".codex/config.toml") };
}
