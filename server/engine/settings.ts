// The owner's settings, and what the webhook remembers, in one private file.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { SettingsInput } from "../core/api";
import type { SettingsView } from "../core/views";
import type { Engine } from "./engine";

const Stored = SettingsInput.extend({
  told: z.array(z.string()).default([]),
  failure: z.string().nullable().default(null),
  suggestByModel: z.boolean().default(false),
});
type Stored = z.infer<typeof Stored>;

export function readSettings({ home }: Engine): Stored {
  try {
    return Stored.parse(JSON.parse(readFileSync(home.settings, "utf8")));
  } catch {
    return Stored.parse({ webhook: null });
  }
}

export function writeSettings(engine: Engine, changes: Partial<Stored>): void {
  const { settings } = engine.home;
  writeFileSync(`${settings}.new`, JSON.stringify({ ...readSettings(engine), ...changes }), { mode: 0o600 });
  renameSync(`${settings}.new`, settings);
}

export function settingsView(engine: Engine): SettingsView {
  const { webhook, afterSeconds, failure, suggestByModel } = readSettings(engine);
  return { webhook, afterSeconds, failure, suggestByModel };
}
