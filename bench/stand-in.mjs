// Takes Pi's place where 30 of Pi would not fit: it speaks an agent's protocol, asks the owner a question, and waits.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

const { url, token } = JSON.parse(readFileSync(process.env.MUSTER_SEAT, "utf8"));

async function ask(path, body) {
  const response = await fetch(`${url}/seat/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
const report = (what) => ask("report", { id: randomUUID(), report: what });

await report({ type: "ready", model: "rehearsal/script" });
for (;;) {
  const { deliveries } = await ask("inbox", {});
  if (deliveries.length === 0) continue;
  await report({ type: "working" });
  await report({ type: "delivered", deliveries: deliveries.map(({ id }) => id) });
  const id = randomUUID();
  await ask("gate", { id, tool: "read", input: { path: "sum.js" } });
  await report({ type: "result", call: id, ok: true });
  await ask("tools/send", { id: randomUUID(), input: { to: "owner", ask: "What next?" } });
  await report({ type: "idle" });
}
