// The owner's settings, and what the webhook remembers, in one private file.
import { renameSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { SettingsInput } from "../core/api/inputs";
import type { SettingsView } from "../core/api/views";
import { withoutPasswords } from "../core/passwords";
import { readStored } from "../system/damage";
import type { Engine } from "./engine";

const Stored = SettingsInput.extend({
  told: z.array(z.string()).default([]),
  failure: z.string().nullable().default(null),
  suggestByModel: z.boolean().default(false),
});
type Stored = z.infer<typeof Stored>;

export function readSettings({ home }: Engine): Stored {
  return readStored(home.settings, (text) => Stored.parse(JSON.parse(text))) ?? Stored.parse({ webhook: null });
}

export function writeSettings(engine: Engine, changes: Partial<Stored>): void {
  const { settings } = engine.home;
  writeFileSync(`${settings}.new`, JSON.stringify({ ...readSettings(engine), ...changes }), {
    mode: 0o600,
    flush: true,
  });
  renameSync(`${settings}.new`, settings);
}

export function settingsView(engine: Engine): SettingsView {
  const { webhook, afterSeconds, failure, suggestByModel } = readSettings(engine);
  const shown = (text: string | null): string | null => text && withoutPasswords(text);
  return { webhook: shown(webhook), afterSeconds, failure: shown(failure), suggestByModel };
}
