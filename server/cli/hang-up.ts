// Closing a terminal stops no run.

/** The work is the server's. A command whose result goes to a file or a pipe follows on; any other has nobody to tell. */
export function surviveHangUp(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  if (!process.stdout.isTTY) process.on("SIGHUP", () => {});
}
