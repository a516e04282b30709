// One answer from Pi's default model: no tools, none of the user's extensions or context files, and no session kept.
import { userEnv } from "../../system/environment";
import { askProgram } from "../program";
import { locatePi } from "./locate";
import { QUIET } from "./pi";

const BARE = "--no-tools --no-extensions --no-skills --no-prompt-templates --no-context-files --no-session".split(" ");

/** Null if Pi fails. `prompt` must not start with `-` or `@`, which Pi reads as an option or a file. */
export async function askPi(system: string, prompt: string): Promise<string | null> {
  const [file, ...first] = locatePi().command;
  const args = [...first, ...BARE, "--thinking", "off", "--system-prompt", system, "--print", prompt];
  const { failed, stdout } = await askProgram(file, args, { ...userEnv(), ...QUIET });
  return failed ? null : stdout;
}
