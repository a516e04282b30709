// The agent's side of a seat, for programs that stand in for Pi.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

const { url, token } = JSON.parse(readFileSync(process.env.MUSTER_SEAT, "utf8"));

export async function ask(path, body) {
  const response = await fetch(`${url}/seat/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ id: randomUUID(), ...body }),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const report = (what) => ask("report", { report: what });

/** Takes a `turn` on the text of whatever is delivered. */
export async function serve(turn) {
  await report({ type: "ready", model: "rehearsal/script" });
  for (;;) {
    const { deliveries } = await ask("inbox", {});
    if (deliveries.length === 0) continue;
    await report({ type: "working" });
    await report({ type: "delivered", deliveries: deliveries.map(({ id }) => id) });
    await turn(deliveries.map(({ text }) => text).join("\n"));
    await report({ type: "idle" });
  }
}
