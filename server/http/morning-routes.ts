// The routes of the morning page and its digest.

import { z } from "zod";
import { DigestTime } from "../core/api/inputs";
import { Digest, MorningQuery, MorningView } from "../core/api/morning";
import { runOf } from "../engine/engine";
import { sendDigest, setDigestTime } from "../engine/morning/daily-digest";
import { digestFor, morningView, noteLook } from "../engine/morning/morning";
import { command, type Route, route } from "./route";

export const MORNING_ROUTES: Route[] = [
  route(
    "GET /morning",
    "The runs that need the owner, are going, or have ended since the owner last looked",
    { takes: MorningQuery, gives: MorningView },
    ({ engine, input }) => morningView(engine, input.since),
  ),
  route(
    "GET /runs/:run/digest",
    "One run in a few lines: its change, size and proof",
    { gives: Digest },
    ({ engine, target }) => digestFor(engine, runOf(engine, target.runId)),
  ),
  route(
    "POST /morning/look",
    "Note that the owner looks now; gives the time of their visit before this one",
    { gives: z.object({ since: z.string() }) },
    ({ engine }) => noteLook(engine),
  ),
  command("/morning/send", "Send the digest to the webhook now", undefined, ({ engine, site }) =>
    sendDigest(engine, `http://127.0.0.1:${site.port}`),
  ),
  command(
    "/settings/digest",
    "Send the digest to the webhook each day at this time, or stop that",
    z.object({ digest: DigestTime.nullable() }),
    ({ engine, input }) => setDigestTime(engine, input.digest),
  ),
];
