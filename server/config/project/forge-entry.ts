// The `forge` key of .muster/muster.yaml.

import { z } from "zod";
import { FORGES } from "../../forges/forges";

const Kind = z.enum(Object.keys(FORGES) as (keyof typeof FORGES)[]);
const lowerCase = (value: unknown): unknown => (typeof value === "string" ? value.toLowerCase() : value);

export const ForgeEntry = z
  .preprocess(
    (value) => (typeof value === "string" ? { kind: value } : (value ?? {})),
    z.strictObject({
      kind: z.preprocess(lowerCase, Kind).optional(),
      url: z
        .url({ protocol: /^https?$/, error: "give the forge's address, such as https://git.example.org" })
        .refine((url) => !/[@?#]/.test(url), "give the address alone, with no user, token or query")
        .optional(),
      /** The git remote that has the issues and gets the pull requests. */
      remote: z.string().min(1).optional(),
    }),
  )
  .meta({ or: ["string", "null"] });
export type ForgeSettings = z.infer<typeof ForgeEntry>;
