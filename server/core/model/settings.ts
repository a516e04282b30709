// The owner's settings as they are stored, with what the webhook remembers.
import { z } from "zod";
import { DigestTime, SecondVendorSetting, SettingsInput } from "../api/inputs";
import { Caps } from "./caps";

export const Settings = SettingsInput.extend({
  /** The needs of which the webhook has told. */
  told: z.array(z.string()).default([]),
  /** Why its last call failed, if it did. */
  failure: z.string().nullable().default(null),
  suggestByModel: z.boolean().default(false),
  secondVendor: SecondVendorSetting.default("form"),
  /** Those that the owner has set. The others follow the machine. */
  caps: Caps.partial().default({}),
  /** When the owner last looked at the morning page, and the time `since` which it showed them. */
  look: z.object({ at: z.string(), since: z.string() }).nullable().default(null),
  /** `sent` is when the last one was, and `next` when the next is due. */
  digest: DigestTime.extend({ sent: z.string().nullable(), next: z.string() }).nullable().default(null),
  queuePaused: z.boolean().default(false),
});
export type Settings = z.infer<typeof Settings>;
