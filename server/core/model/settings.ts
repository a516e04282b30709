// The owner's settings as they are stored, with what the webhook remembers.
import { z } from "zod";
import { SettingsInput } from "../api/inputs";

export const Settings = SettingsInput.extend({
  /** The needs of which the webhook has told. */
  told: z.array(z.string()).default([]),
  /** Why its last call failed, if it did. */
  failure: z.string().nullable().default(null),
  suggestByModel: z.boolean().default(false),
});
export type Settings = z.infer<typeof Settings>;
