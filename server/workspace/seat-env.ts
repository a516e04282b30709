// The variables of a seat's program, which a part that Muster starts for that seat has too.
import type { Run } from "../core/model/run";
import { bareEnv, type Env, workEnv } from "../system/environment";
import type { Home } from "../system/home";
import { identityOf } from "./snapshot";

export function seatEnv(home: Home, run: Pick<Run, "id" | "rehearsal">, seat: string): Env {
  const own = run.rehearsal ? { ...bareEnv(home.rehearsalHome(run.id, seat)), ...identityOf(seat) } : workEnv();
  return { ...own, TMPDIR: home.temp(run.id, seat) };
}
