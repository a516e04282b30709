// The routes of the files that the owner attaches.
import { z } from "zod";
import { Problem } from "../core/errors";
import { markOf } from "../core/model/attachment";
import { keepAttachment, readAttachment } from "../system/attachments";
import { type Route, route } from "./route";

export const ATTACHMENT_ROUTES: Route[] = [
  route(
    "POST /attachments",
    "Keep a file; agents get it with any goal, message or answer that holds its `mark`",
    {
      takes: z.object({ name: z.string(), base64: z.string() }),
      gives: z.object({ id: z.string(), name: z.string(), mark: z.string() }),
    },
    async ({ engine, input }) => {
      const kept = await keepAttachment(engine.home, input.name, Buffer.from(input.base64, "base64"));
      return { ...kept, mark: markOf(kept) };
    },
  ),
  route(
    "GET /attachments/:id",
    "The bytes of an attached file",
    { gives: "octet-stream" },
    async ({ engine, param, c }) => {
      const bytes = await readAttachment(engine.home, param("id"));
      if (!bytes) throw new Problem("That file is no longer kept.", "Attach it again.", "not-found");
      return c.body(new Uint8Array(bytes), 200, { "content-type": "application/octet-stream" });
    },
  ),
];
