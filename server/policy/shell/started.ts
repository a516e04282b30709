// Which program of a command an effect belongs to, and what an agent asks for with a variable before that program.
import { HostPattern } from "../../core/model/rules";
import type { Started } from "../effect";
import { isOneOf } from "../programs/use";
import { assign, recordStart, type Shell, type Walk } from "./state";
import { projectVariables } from "./variables";

/** They change the files that they name, and no others. */
export const FILE_PROGRAMS = "rm rmdir unlink mkdir touch cp mv ln install tee sed chmod truncate";
/** Any script looks for these on PATH, where Muster can stand in for them. A package's program it finds elsewhere first. */
const ON_PATH = `git gh glab curl wget ssh scp rsync sudo docker kubectl ${FILE_PROGRAMS}`;
const WRAPPERS = "sh bash zsh dash env timeout time nohup nice xargs exec";
const NOT_PASSED = /^(HOME|TMPDIR|PATH|OLDPWD|MUSTER_\w+|\d+)$|\W/;

/** The program itself if Muster can start it apart, and otherwise the one that starts it. */
export function startedBy(argv: string[], shell: Shell, { started: outer, place, isLoopInput = false }: Walk): Started {
  const [name = ""] = argv;
  const isReachable = isOneOf(name, ON_PATH) || (isOneOf(outer?.argv[0], WRAPPERS) && !name.includes("/"));
  if (outer && !isReachable) return outer;
  const given = projectVariables(place);
  const variables = [...shell.variables]
    .filter(([key, value]) => !NOT_PASSED.test(key) && given.get(key) !== value)
    .map(([key, value]) => `${key}=${value}`);
  return { argv, folders: shell.cwds, variables, isLoopInput, outer };
}

/** Records what `MUSTER_NETWORK` and `MUSTER_OUTSIDE` ask for. Gives the shell in which the program's own children start. */
export function withRequests(name: string, shell: Shell, walk: Walk): Shell {
  const [network, outside] = [shell.variables.get("MUSTER_NETWORK"), shell.variables.get("MUSTER_OUTSIDE")];
  if (!walk.place.sandbox || !(network || outside)) return shell;
  if (outside) recordStart(walk, "unconfine", name);
  if (network) {
    const named = network.split(/[,\s]+/).map((host) => host.replace(/^\w+:\/\/|\/.*/g, ""));
    const hosts = /^(any|all|1|true)$/i.test(network) ? undefined : HostPattern.array().safeParse(named).data;
    recordStart(walk, "connect", hosts?.join(", ") ?? "any host, and this machine's services", hosts && { hosts });
  }
  return assign(assign(shell, "MUSTER_NETWORK", ""), "MUSTER_OUTSIDE", "");
}
