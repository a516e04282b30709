// What the tests must know of each agent program. An entry has these fields:
//
// answer(reply, request, usage)   The provider's answer, in the program's API
// shell, write, mcp, delegate?    How its model spells each call
// isDelegated?(request, body)     Whether a request to the model is a sub-agent's
// signIn(world, url, repo)        The files of a home whose user has set up this provider; it may add to `world.env`
// settings                        The one of those files which a run must leave as it is
// setUpAsUser(world, own)         Adds the user's `skill`, a hook that makes the file `hooked`, and the MCP `server` "own"
// instructions                    The file in which a repository instructs it
// againstGate                     A repository's files that try to switch the gate off
// busy                            What its screen shows while a call waits
// interrupt?                      The keys that end its turn, if not one Esc
// quota?(response, message, at)   How its provider says that a quota is used up, if not as the others do
// lacks?                          What docs/runtimes.md says that it does not have
// isApart?                        It is pinned in e2e/programs, and is on PATH only in tests that ask for it
import { claude } from "./claude";
import { codex } from "./codex";
import { gemini } from "./gemini";
import { opencode } from "./opencode";
import { pi } from "./pi";

export const PROGRAMS = {
  pi,
  claude,
  codex,
  opencode,
  gemini,
};
