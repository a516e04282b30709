// The routes of intake: reading another tool's set-up, and accepting what that proposes.
import { homedir } from "node:os";
import { z } from "zod";
import { saveIntakeProposal } from "../config/intake/accept";
import { runIntake } from "../config/intake/intake";
import { AcceptInput, Intake, IntakeInput } from "../core/api/intake";
import { asideIf } from "../system/aside";
import { folderAt, rootOf } from "../workspace/repository";
import { type Route, route } from "./route";

export const INTAKE_ROUTES: Route[] = [
  route(
    "POST /intake",
    "Propose teams and factories from another tool's set-up",
    { takes: IntakeInput, gives: Intake },
    ({ engine, input }) =>
      // How much there is to read is known only once it is read.
      asideIf(true, "intake", runIntake, {
        ...input,
        dir: folderAt(input.dir),
        state: engine.home.root,
        home: homedir(),
        path: process.env.PATH,
      }),
  ),
  route(
    "POST /intake/accept",
    "Save a proposal in a repository",
    { takes: AcceptInput, gives: z.object({ path: z.string() }) },
    async ({ input }) => ({ path: await saveIntakeProposal({ ...input, repo: await rootOf(input.repo) }) }),
  ),
];
