// What the routes of devices take and give.
import { z } from "zod";
import { Device, Rights } from "../model/device";

/** `local` is where the tunnel or proxy must lead. */
export const DevicesView = z.object({ address: z.string().nullable(), local: z.string(), devices: z.array(Device) });
export type DevicesView = z.infer<typeof DevicesView>;

export const AddressInput = z.object({ address: z.string().max(300).nullable() });

export const MAX_DEVICE_NAME = 40;

/** `seconds` is how long the code lasts. */
export const PairingInput = z.object({
  name: z
    .string()
    .trim()
    .min(1, "give the device a name")
    .max(MAX_DEVICE_NAME, `use at most ${MAX_DEVICE_NAME} characters`)
    .regex(/^[^\p{Cc}\p{Bidi_Control}`]*$/u, "use no control characters or backticks")
    .default("Phone"),
  rights: Rights.default("decide"),
  seconds: z.int().min(1).max(600).default(300),
});
export type PairingInput = z.input<typeof PairingInput>;

/** `link` is what the QR code holds, and `id` is the one that the device will have. */
export const Pairing = z.object({ id: z.string(), code: z.string(), link: z.string(), expiresAt: z.iso.datetime() });
export type Pairing = z.infer<typeof Pairing>;
