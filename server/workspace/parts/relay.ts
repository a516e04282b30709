// Stands in, inside the sandbox, for a program that Muster starts apart, and passes its input and output along.
// Usage: relay FOLDER REAL_PROGRAM NAME ARGS…
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import type { Env } from "../../system/environment";
import { SOCKET, type ToMuster, type ToRelay } from "./wire";

const [folder = "", real = "", ...argv] = process.argv.slice(2);
const cwd = process.cwd();
// The whole path may be too long for a socket.
if (existsSync(folder)) process.chdir(folder);
const socket = connect(SOCKET);
const send = (message: ToMuster): boolean => socket.write(`${JSON.stringify(message)}\n`);
let code: number | undefined;

function runInside(): number {
  const { status, error } = spawnSync(real || (argv[0] ?? ""), argv.slice(1), { cwd, stdio: "inherit" });
  if (error) console.error(`${argv[0]}: ${error.message}`);
  return error ? 127 : (status ?? 1);
}

send({ argv, cwd, env: process.env as Env });
createInterface({ input: socket })
  .on("error", () => {})
  .on("line", (line) => {
    const message: ToRelay = JSON.parse(line);
    if ("inside" in message) code = runInside();
    else if ("code" in message) code = message.code;
    else if ("stdout" in message) process.stdout.write(Buffer.from(message.stdout, "base64"));
    else if ("stderr" in message) process.stderr.write(Buffer.from(message.stderr, "base64"));
    else
      process.stdin
        .on("data", (chunk: Buffer) => send({ stdin: chunk.toString("base64") }))
        .on("end", () => send({ stdin: null }));
  });
// As in `PROGRAM | head`, which would end the program itself.
process.stdout.on("error", () => process.exit(141));
socket
  .on("error", () => {})
  .on("close", () => {
    if (code === undefined)
      console.error(
        `Muster could not see \`${argv[0]}\` through: its server has restarted, or the command had already returned. Look at whether it has had its effect, then run it again.`,
      );
    process.stderr.write("", () => process.stdout.write("", () => process.exit(code ?? 1)));
  });
