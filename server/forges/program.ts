// Reaching a forge through its own command line, which holds the owner's sign-in. `gh api` and `glab api` work alike.

import { execFile } from "node:child_process";
import { Problem } from "../core/errors";
import { headline, plain } from "../core/text";
import { type Env, userEnv } from "../system/environment";
import { type ApiAnswer, ForgeUnavailable, TokenRefused, type Transport } from "./api";
import type { ForgePlace } from "./forge";

/** `env` keeps it from prompting and from looking for updates. `hostVariable` names the host that it speaks to. */
export type Program = { name: string; env: Env; hostVariable: string };

export type Printed = { failed: boolean; stdout: string; stderr: string };

const PROGRAM_MS = 120_000;
/** A CI job's log comes whole. */
const MAX_BYTES = 64_000_000;

const WITH_COLOURS = "--allow-escape-sequences";

const IS_OUT =
  /error connecting|dial (tcp|unix)|connection (refused|reset)|no such host|timeout|timed out|\bEOF\b|HTTP 5\d\d|rate limit|too quickly/i;
const IS_SIGNED_OUT = /auth login|HTTP 401|unauthenticated|invalid_grant|token.*expired/i;

export function runProgram({ name, env }: Program, cwd: string, args: string[], input = ""): Promise<Printed> {
  const options = { cwd, env: { ...userEnv(), NO_COLOR: "1", ...env }, timeout: PROGRAM_MS, maxBuffer: MAX_BYTES };
  return new Promise((resolve, reject) => {
    const child = execFile(name, args, options, (error, stdout, stderr) => {
      if (error?.code !== "ENOENT")
        return resolve({ failed: error !== null, stdout, stderr: error?.killed ? "It timed out." : stderr });
      const fix = `Install it, and run \`${name} auth login\`. If the repository is on another kind of forge, set \`forge\` in .muster/muster.yaml.`;
      reject(new Problem(`The forge's command line, \`${name}\`, is not installed.`, fix, "conflict"));
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

function signInFor({ name }: Program, url: string): string {
  return `Sign in again: ${name} auth login${url && ` --hostname ${new URL(url).host}`}`;
}

/** For a program that has failed without an answer of the API. */
export function programFailure(program: Program, url: string, { stdout, stderr }: Printed): Problem {
  const said = headline(plain(stderr || stdout).replace(/\s+/g, " "), 400);
  const forge = url || "the forge";
  if (IS_OUT.test(said)) return new ForgeUnavailable(`${program.name} cannot reach ${forge}: ${said}`);
  if (IS_SIGNED_OUT.test(said))
    return new TokenRefused(`${program.name} is not signed in to ${forge}: ${said}`, signInFor(program, url));
  return new Problem(`${program.name} has failed: ${said}`, "Put that right, and try again.", "conflict");
}

export function programTransport(program: Program, { repo, url }: ForgePlace): Transport {
  return {
    url,
    signIn: signInFor(program, url),
    async send({ method, path, headers, body }) {
      const { host, port } = new URL(url);
      const aimed = { ...program, env: { ...program.env, [program.hostVariable]: host } };
      const args = [
        // The flag takes no port.
        ...["api", "--include", ...(port ? [] : [`--hostname=${host}`]), `--method=${method}`],
        ...Object.entries(headers).map(([name, value]) => `--header=${name}: ${value}`),
        ...(body ? ["--input=-"] : []),
      ];
      const first = await runProgram(aimed, repo, [...args, path], body);
      // A newer gh wants this flag for a log with colours, and an older one does not know it.
      const isHeld = method === "GET" && first.stderr.includes(WITH_COLOURS);
      const printed = isHeld ? await runProgram(aimed, repo, [...args, WITH_COLOURS, path]) : first;
      const answer = answerIn(printed.stdout);
      if (answer && !(printed.failed && answer.status < 300)) return answer;
      throw programFailure(program, url, printed);
    },
  };
}

/** `--include` prints the status line and the headers before the body. */
function answerIn(stdout: string): ApiAnswer | null {
  const [head, status, lines = ""] = /^HTTP\/\S+ (\d{3})[^\n]*\n((?:[^\r\n]+\r?\n)*)\r?\n/.exec(stdout) ?? [];
  if (!head) return null;
  const fields = [...lines.matchAll(/^([\w-]+): *([ -~]*)/gm)].map(([, name = "", value = ""]): [string, string] => [
    name,
    value,
  ]);
  return { status: Number(status), headers: new Headers(fields), text: stdout.slice(head.length) };
}
