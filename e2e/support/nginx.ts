// A real nginx with TLS on loopback, in front of a running Muster.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { nginxProgram } from "../../scripts/test-tools.mjs";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await once(server.close(), "close");
  return port;
}

function answers(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

/** What docs/phone.md tells the owner to put in the `location` block. */
function documentedLocation(port) {
  const page = readFileSync(join(import.meta.dirname, "../../docs/phone.md"), "utf8");
  return /location \/ \{[^}]+\}/.exec(page)[0].replace(":4747", `:${port}`);
}

/** `origin` is set up as the docs say. `bare` leads to the same Muster with nginx's own Host, and adds no header. */
export async function startNginx(world, musterPort) {
  const dir = mkdtempSync(join(world.dir, "nginx-"));
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"];
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key.pem"];
  execFileSync("openssl", ["req", "-x509", ...key, ...subject, "-out", "cert.pem"], { cwd: dir, stdio: "pipe" });
  const [port, barePort] = await Promise.all([freePort(), freePort()]);
  const location = documentedLocation(musterPort);
  const temp = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  writeFileSync(
    join(dir, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
    http {
      access_log off; ${temp.join(" ")}
      ssl_certificate cert.pem; ssl_certificate_key key.pem;
      server { listen 127.0.0.1:${port} ssl; ${location} }
      server { listen 127.0.0.1:${barePort} ssl; ${location.replace(/proxy_set_header (Host|X-).*/g, "")} }
    }`,
  );
  const child = spawn(nginxProgram(), ["-p", dir, "-c", "nginx.conf", "-e", "error.log"], { env: {}, stdio: "ignore" });
  await once(child, "spawn");
  const exited = once(child, "exit");
  while (!(await answers(port))) {
    if (child.exitCode !== null) throw new Error(readFileSync(join(dir, "error.log"), "utf8"));
    await delay(10);
  }
  return {
    origin: `https://localhost:${port}`,
    bare: `https://localhost:${barePort}`,
    ca: readFileSync(join(dir, "cert.pem"), "utf8"),
    async stop() {
      child.kill();
      await exited;
    },
  };
}
