// ttyd, the baseline for terminals: from PATH, or else from conda-forge.
import { on } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../e2e/support/world";

const PREFIX = join(ROOT, ".tools/ttyd");

function find(name) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(PREFIX, "bin")];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

async function locateTtyd() {
  if (find("ttyd")) return find("ttyd");
  const micromamba = find("micromamba");
  if (!micromamba)
    throw new Error("The terminal benchmark needs ttyd. Install it, or micromamba to fetch it from conda-forge.");
  console.error("Fetching ttyd from conda-forge…");
  await execa(micromamba, ["create", "-y", "-p", PREFIX, "--override-channels", "-c", "conda-forge", "ttyd"]);
  return find("ttyd");
}

/** Serves `program` to one page. It draws into the DOM as Muster does, so that one observer can read both. */
export async function serveTtyd(world, program) {
  const args = ["--interface", "127.0.0.1", "--port", "0", "--writable", "--check-origin", "--once"];
  const child = execa(await locateTtyd(), [...args, "-t", "rendererType=dom", program], {
    cwd: world.dir,
    env: world.env,
    extendEnv: false,
    reject: false,
  });
  let printed = "";
  for await (const [chunk] of on(child.stderr, "data", { close: ["close"] })) {
    printed += chunk;
    const port = /Listening on port: (\d+)\s/.exec(printed)?.[1];
    if (port) return { url: `http://127.0.0.1:${port}`, close: () => (child.kill() ? child : undefined) };
  }
  throw new Error(`ttyd did not start: ${printed}`);
}
