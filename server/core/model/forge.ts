// What a run knows of its forge: the issue that it came from, and its pull request.

import { z } from "zod";

const text = z.string();

export const Issue = z.object({ number: z.int(), url: text, title: text });
export type Issue = z.infer<typeof Issue>;
