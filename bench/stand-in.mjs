// Takes Pi's place where 30 of Pi would not fit: it asks the owner a question, and waits.
import { randomUUID } from "node:crypto";
import { ask, report, serve } from "./seat-protocol.mjs";

await serve(async () => {
  const id = randomUUID();
  await ask("gate", { id, tool: "read", input: { path: "sum.js" } });
  await report({ type: "result", call: id, ok: true });
  await ask("tools/send", { input: { to: "owner", ask: "What next?" } });
});
