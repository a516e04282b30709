// The owner's settings.
import type { SettingsView } from "../core/api/views";
import { Settings } from "../core/model/settings";
import { withoutPasswords } from "../core/passwords";
import { OWNER_SETTINGS, putDocument, readDocument } from "../store/documents";
import type { Engine } from "./engine";

export function readSettings({ store }: Engine): Settings {
  return readDocument(store, "Settings", OWNER_SETTINGS, Settings) ?? Settings.parse({ webhook: null });
}

export function writeSettings(engine: Engine, changes: Partial<Settings>): Promise<void> {
  const { store } = engine;
  return store.transact(
    () => putDocument(store, "Settings", OWNER_SETTINGS, { ...readSettings(engine), ...changes }),
    true,
  );
}

export function settingsView(engine: Engine): SettingsView {
  const { webhook, afterSeconds, failure, suggestByModel, secondVendor, digest } = readSettings(engine);
  const shown = (text: string | null): string | null => text && withoutPasswords(text);
  const daily = digest && { time: digest.time, timeZone: digest.timeZone };
  return {
    webhook: shown(webhook),
    afterSeconds,
    failure: shown(failure),
    suggestByModel,
    secondVendor,
    digest: daily,
  };
}
