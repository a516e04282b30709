// `muster doctor`: what Muster needs from this machine, and how to put right what is missing.

import type { Readiness } from "../core/api/views";
import { RuntimeName } from "../core/model/team";
import { plain } from "../core/text";
import { askProgram } from "../runtimes/program";
import { readinessOf } from "../runtimes/readiness";
import { probeSandbox } from "../workspace/sandbox/probe";

type Finding = { name: string; status: "ok" | "warn" | "fail"; detail: string; fix: string | null };

const OLDEST_GIT = "2.31";

/** Gives the exit code: 0 if a run with a real model could start. */
export async function doctor({ json }: { json?: boolean }): Promise<number> {
  const [git, sandbox, runtimes] = await Promise.all([
    gitFinding(),
    sandboxFinding(),
    Promise.all(RuntimeName.options.map((runtime) => readinessOf(runtime))),
  ]);
  const findings = [git, sandbox, ...runtimes.map(runtimeFinding)];
  const usual = runtimes.find(({ ready }) => ready);
  const ok = git.status === "ok" && usual !== undefined;
  const lines = findings.map(
    ({ name, status, detail, fix }) =>
      `${status.padEnd(5)}${name.padEnd(13)}${detail}${fix ? `\n${" ".repeat(18)}${fix}` : ""}`,
  );
  const verdict = ok
    ? `Muster is ready. Agents that name no runtime use ${usual.title}.`
    : "Muster needs git, and one agent program that is signed in.";
  console.log(
    json
      ? JSON.stringify({ ok, defaultRuntime: usual?.runtime ?? null, findings, runtimes })
      : plain([...lines, "", verdict].join("\n")),
  );
  return ok ? 0 : 1;
}

async function gitFinding(): Promise<Finding> {
  const version = /\d+\.\d+\.\d+/.exec((await askProgram("git", ["--version"])).stdout)?.[0];
  if (version && version.localeCompare(OLDEST_GIT, "en", { numeric: true }) >= 0)
    return { name: "git", status: "ok", detail: version, fix: null };
  return {
    name: "git",
    status: "fail",
    detail: version ? `${version} is too old.` : "It is missing.",
    fix: `Install git ${OLDEST_GIT} or later.`,
  };
}

async function sandboxFinding(): Promise<Finding> {
  const sandbox = await probeSandbox();
  return sandbox.kind
    ? { name: "sandbox", status: "ok", detail: sandbox.kind, fix: null }
    : { name: "sandbox", status: "warn", detail: sandbox.cause, fix: sandbox.fix };
}

function runtimeFinding(state: Readiness): Finding {
  const { title: name, version, tested, warning } = state;
  const range = tested.oldest === tested.newest ? tested.oldest : `${tested.oldest} to ${tested.newest}`;
  const about = `${version ? `${version}, tested` : "Tested"} with ${range}.`;
  if (!state.ready)
    return {
      name,
      status: "fail",
      detail: `${about} ${state.cause}`,
      fix: [state.fix, state.command].filter(Boolean).join(" Run: "),
    };
  const detail = `${about} Signed in${state.subscription ? ", on a subscription" : ""}.`;
  return {
    name,
    status: warning ? "warn" : "ok",
    detail,
    fix: warning && `If it misbehaves, go back to ${tested.newest}.`,
  };
}
