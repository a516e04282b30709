// Which providers the user has set up in OpenCode. It reads OpenCode's files, since `opencode models` takes seconds,
// writes to the user's settings, and lists free hosted models for a user who has set up nothing.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import type { Account } from "../../core/api/views";
import { workEnv } from "../../system/environment";
import { aliasesAmong } from "../aliases";

const Providers = z
  .record(
    z.string(),
    z.object({ env: z.array(z.string()).catch([]), models: z.record(z.string(), z.unknown()).catch({}) }),
  )
  .catch({});
const Settings = z
  .object({
    model: z.string().optional(),
    provider: Providers,
    enabled_providers: z.array(z.string()).optional(),
    disabled_providers: z.array(z.string()).optional(),
  })
  .catch({ provider: {} });
const SignIns = z.record(z.string(), z.object({ type: z.string() })).catch({});

/** For a user whose OpenCode has not yet fetched its catalogue. */
const USUAL = {
  anthropic: { env: ["ANTHROPIC_API_KEY"] },
  openai: { env: ["OPENAI_API_KEY"] },
  google: { env: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"] },
  openrouter: { env: ["OPENROUTER_API_KEY"] },
  opencode: { env: ["OPENCODE_API_KEY"] },
};

const FOLDERS = { CONFIG: ".config", DATA: ".local/share", CACHE: ".cache", STATE: ".local/state" };

export function ownFile(kind: keyof typeof FOLDERS, name: string): string {
  return join(process.env[`XDG_${kind}_HOME`] || join(homedir(), FOLDERS[kind]), "opencode", name);
}

export const readJson = (file = ""): unknown => (existsSync(file) ? parse(readFileSync(file, "utf8")) : undefined);

/** By provider, how the user has signed in to it. */
export const signIns = (): z.infer<typeof SignIns> => SignIns.parse(readJson(ownFile("DATA", "auth.json")));

export async function account(): Promise<Account> {
  const env = workEnv();
  const files = ["config.json", "opencode.json", "opencode.jsonc"].map((name) => ownFile("CONFIG", name));
  const folders = [join(homedir(), ".opencode"), env.OPENCODE_CONFIG_DIR ?? []].flat();
  const others = folders.flatMap((folder) => ["opencode.json", "opencode.jsonc"].map((name) => join(folder, name)));
  const layers = [
    ...[...files, env.OPENCODE_CONFIG, ...others].map(readJson),
    parse(env.OPENCODE_CONFIG_CONTENT ?? ""),
  ];
  const settings = layers.map((layer) => Settings.parse(layer));
  const catalogue = Providers.parse(readJson(ownFile("CACHE", "models.json")) ?? USUAL);

  const enabled = settings.findLast((each) => each.enabled_providers)?.enabled_providers;
  const disabled = settings.findLast((each) => each.disabled_providers)?.disabled_providers;
  const providers = [
    ...Object.keys(signIns()),
    ...Object.keys(catalogue).filter((id) => catalogue[id]?.env.some((name) => env[name])),
    ...settings.flatMap(({ provider }) => Object.keys(provider)),
  ].filter((id) => (enabled?.includes(id) ?? true) && !disabled?.includes(id));
  if (providers.length === 0 && !settings.some(({ model }) => model))
    return {
      ready: false,
      cause: "OpenCode has no provider set up. Muster uses its free hosted models only if your settings name one.",
      fix: "Sign in from a terminal, or start Muster with a provider's key in its environment.",
      command: "opencode auth login",
    };

  const lists = [catalogue, ...settings.map(({ provider }) => provider)];
  const named = providers.flatMap((id) =>
    lists.flatMap((list) => Object.keys(list[id]?.models ?? {}).map((model) => `${id}/${model}`)),
  );
  const models = [...new Set(named)];
  // Whether a subscription pays depends on the model, so the bridge reports that.
  return { ready: true, models, aliases: aliasesAmong(models), subscription: false };
}
