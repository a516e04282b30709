// The agent's side of a seat, for programs that stand in for Pi.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { json, text as textOf } from "node:stream/consumers";

const { url, token } = JSON.parse(readFileSync(process.env.MUSTER_SEAT, "utf8"));

/** Not `fetch`, which gives up after five minutes: the inbox answers only once there is something in it. */
export async function ask(path, body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const sent = request(`${url}/seat/${path}`, { method: "POST", headers });
  const [response] = await once(sent.end(JSON.stringify({ id: randomUUID(), ...body })), "response");
  if (response.statusCode >= 300) throw new Error(await textOf(response));
  return json(response);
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
