// What an agent program runs as a hook: it hands its input to the seat's bridge, and does as that says.
// Usage: hook ADDRESS_FILE NAME. Both programs take exit code 2 as a refusal, so without a bridge no call runs.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { json, text } from "node:stream/consumers";
import type { HookAnswer } from "./listener";

const [file = "", name = ""] = process.argv.slice(2);
try {
  const { url, token } = JSON.parse(readFileSync(file, "utf8"));
  const sent = request(`${url}/hook/${name}`, { method: "POST", headers: { authorization: `Bearer ${token}` } });
  const [response] = (await once(sent.end(await text(process.stdin)), "response")) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(await text(response));
  const { code = 0, stdout = "", stderr = "" } = (await json(response)) as HookAnswer;
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  process.exitCode = code;
} catch (error) {
  process.stderr.write(`Muster's gate could not be reached, so this call did not run: ${error}`);
  process.exitCode = name === "gate" ? 2 : 1;
}
