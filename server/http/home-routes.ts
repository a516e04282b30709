// The routes that are of no one run: launching, teams, grants, the audit and settings.

import { Readable } from "node:stream";
import { z } from "zod";
import { checkTeamText, saveTeam, teamFiles } from "../config/team/team-editing";
import { AcceptRulesInput, AuditQuery, HomeQuery, LaunchInput, SaveTeamInput, SettingsInput } from "../core/api/inputs";
import { LandAllInput, LandedAll } from "../core/api/landing";
import { Suggestion, SuggestionInput } from "../core/api/suggestion";
import {
  AuditPage,
  DiskUse,
  Fault,
  GrantView,
  HomeView,
  LaunchPreview,
  Readiness,
  SettingsView,
  SuggestedGrant,
  TeamCheck,
  TeamFile,
} from "../core/api/views";
import { Grant } from "../core/model/grant";
import { auditLines, auditPage } from "../engine/calls/audit";
import { acceptRules, listGrants, revokeGrant } from "../engine/calls/grants";
import { acceptSuggestedGrant, suggestGrants } from "../engine/calls/suggested-grants";
import { dismissDamage } from "../engine/damage";
import { landAll } from "../engine/delivery/land-all";
import { launchDemo } from "../engine/runs/demo";
import { diskUse } from "../engine/runs/disk";
import { launch, previewLaunch, readRuntimes } from "../engine/runs/launch";
import { suggestFor } from "../engine/runs/suggestions";
import { faultsOf, homeView } from "../engine/runs/views";
import { settingsView, writeSettings } from "../engine/settings";
import { saveWebhook, testWebhook } from "../engine/webhook";
import { isBlank, startRepository } from "../workspace/habits";
import { folderAt, rootOf } from "../workspace/repository";
import { command, type Route, route } from "./route";
import { newCode } from "./site";

const InRepo = z.object({ repo: z.string().optional() });
const Launched = z.object({ id: z.string() });

export const HOME_ROUTES: Route[] = [
  route(
    "POST /links",
    "Make a one-use sign-in code; `dir` becomes the launch form's folder",
    { takes: z.object({ dir: z.string().optional() }), gives: z.object({ code: z.string() }) },
    ({ site, input: { dir } }) => {
      if (dir) site.expectBrowser();
      site.dir = dir ?? site.dir;
      return { code: newCode(site) };
    },
  ),
  route(
    "POST /release",
    "End a server that `muster run` started, unless it is in use",
    { gives: z.object({ exiting: z.boolean() }) },
    ({ site }) => ({ exiting: site.release() }),
  ),
  route(
    "GET /home",
    "What needs the owner, and all runs or a page of them",
    { takes: HomeQuery, gives: HomeView },
    ({ engine, site, input }) => homeView(engine, site.dir, input),
  ),
  route("GET /faults", "What keeps Muster itself from going on", { gives: z.array(Fault) }, ({ engine }) =>
    faultsOf(engine),
  ),
  command(
    "/faults/dismiss",
    "Stop showing damage that you have seen",
    z.object({ damage: z.string() }),
    ({ engine, input }) => dismissDamage(engine, input.damage),
  ),
  route(
    "GET /disk",
    "What each run takes on the disk, or only the `runs` with these comma-separated ids",
    { takes: z.object({ runs: z.string().optional() }), gives: DiskUse },
    ({ engine, input }) => diskUse(engine, input.runs?.split(",")),
  ),
  route(
    "GET /launch",
    "A repository's set-up, checks and teams",
    { takes: InRepo.extend({ base: z.string().optional() }), gives: LaunchPreview },
    ({ engine, site, input }) => previewLaunch(engine, input.repo || site.dir, input.base),
  ),
  route(
    "GET /folder",
    "Whether a new project can start in a folder",
    { takes: z.object({ path: z.string().optional() }), gives: z.object({ blank: z.boolean() }) },
    async ({ site, input }) => ({ blank: await isBlank(folderAt(input.path || site.dir)) }),
  ),
  command("/repositories", "Make a blank folder a repository", z.object({ path: z.string().min(1) }), ({ input }) =>
    startRepository(input.path),
  ),
  route(
    "GET /runtimes",
    "Each agent program's version, sign-in and models",
    { gives: z.array(Readiness) },
    readRuntimes,
  ),
  route(
    "POST /suggestion",
    "Suggest a team, a mode and a compute profile for a goal",
    { takes: SuggestionInput, gives: Suggestion.nullable() },
    ({ engine, input }) => suggestFor(engine, input.repo, input.goal),
  ),
  route("POST /runs", "Launch a run", { takes: LaunchInput, gives: Launched }, async ({ engine, input, target }) => ({
    id: await launch(engine, input, target.command),
  })),
  route(
    "POST /demo",
    "Launch a rehearsal on a new sample repository",
    { gives: Launched },
    async ({ engine, target }) => ({ id: await launchDemo(engine, target.command) }),
  ),
  route(
    "POST /landings",
    "Prove the runs that are ready together, and land each that keeps its target green; answers when all is done",
    { takes: LandAllInput, gives: LandedAll },
    ({ engine, input, target }) => landAll(engine, input, target.device),
  ),
  route(
    "GET /teams",
    "A repository's team files, and the built-in ones",
    { takes: InRepo, gives: z.array(TeamFile) },
    async ({ site, input }) => teamFiles(await rootOf(input.repo || site.dir)),
  ),
  route(
    "POST /teams/check",
    "Check a team's text without saving it",
    { takes: SaveTeamInput.pick({ repo: true, source: true }), gives: TeamCheck },
    async ({ input }) => checkTeamText(await rootOf(input.repo), input.source),
  ),
  route(
    "POST /teams",
    "Save a team's text in .muster/teams",
    { takes: SaveTeamInput, gives: z.object({ file: z.string() }) },
    async ({ input }) => ({ file: await saveTeam(await rootOf(input.repo), input) }),
  ),
  route("GET /grants", "Every grant, with its uses", { gives: z.array(GrantView) }, ({ engine }) => listGrants(engine)),
  route(
    "GET /grants/suggested",
    "The grants that would have saved the most approvals, in one repository or in all",
    { takes: InRepo, gives: z.array(SuggestedGrant) },
    async ({ engine, input }) => suggestGrants(engine, input.repo && (await rootOf(input.repo))),
  ),
  route(
    "POST /grants/suggested/:id/accept",
    "Make a suggested grant, if it is still suggested",
    { gives: Grant },
    ({ engine, param }) => acceptSuggestedGrant(engine, param("id")),
  ),
  command("/grants/:id/revoke", "Revoke a grant", undefined, ({ engine, param }) => revokeGrant(engine, param("id"))),
  command(
    "/rules/accept",
    "Accept a project's loosenings, if they still are these",
    AcceptRulesInput,
    ({ engine, input }) => acceptRules(engine, input.repo, input.lines),
  ),
  route("GET /audit", "A page of calls, newest first", { takes: AuditQuery, gives: AuditPage }, ({ engine, input }) =>
    auditPage(engine, input),
  ),
  route(
    "GET /audit/export",
    "Every matching call as JSON lines; with `grants`, also each grant made or revoked",
    { takes: AuditQuery.extend({ grants: z.stringbool().optional() }), gives: "jsonl" },
    ({ engine, input, c }) => {
      const lines = Readable.from(auditLines(engine, input, input.grants ?? false), { objectMode: false });
      return c.body(Readable.toWeb(lines) as ReadableStream, 200, { "content-type": "application/jsonl" });
    },
  ),
  route("GET /settings", "The owner's settings", { gives: SettingsView }, ({ engine }) => settingsView(engine)),
  command("/settings", "Set or remove the webhook", SettingsInput, ({ engine, input }) => saveWebhook(engine, input)),
  command(
    "/settings/suggestions",
    "Let a model make the launch form's suggestions, or stop that",
    SettingsView.pick({ suggestByModel: true }),
    ({ engine, input }) => writeSettings(engine, input),
  ),
  command(
    "/settings/second-vendor",
    "Say in which launches a second vendor reviews",
    SettingsView.pick({ secondVendor: true }),
    ({ engine, input }) => writeSettings(engine, input),
  ),
  command("/settings/test", "Call the webhook now", undefined, ({ engine }) => testWebhook(engine)),
];
