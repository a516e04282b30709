import { expect, test } from "vitest";
import { scratchRepo } from "../../../e2e/support/commits";
import { specialistsOf } from "./specialists";
import { teamFiles } from "./team-editing";
import { findTeam, listTeams } from "./team-file";

const { repo, write } = await scratchRepo();
const team = (name, more = "") => `name: ${name}\nagents:\n  builder: { mode: implement${more} }\n`;
write({
  ".muster/teams/typo.yaml": "name: Night\nagnets: {}\n",
  ".muster/teams/crew.yaml": "agents: [",
  ".muster/teams/huge.yaml": "#".repeat(5_000_000),
  ".muster/teams/web-api.yaml": team("web/api"),
  ".muster/teams/asks.yaml": team("asks", ", delegates: [auditor]"),
  ".muster/teams/explores.yaml": team("explores", ", delegates: [explorer]"),
  ".muster/specialists/auditor.yaml": "name: auditor\nmode: [",
  "web/api/index.js": "",
});

test("a broken team or specialist stops no other team", async () => {
  const pair = await findTeam(repo, "pair");
  expect(pair.name).toBe("pair");
  expect(await specialistsOf(repo, await findTeam(repo, "explores"))).toMatchObject([{ name: "explorer" }]);
  expect((await listTeams(repo)).broken.map(({ name }) => name)).toEqual(["crew", "huge", "night"]);
  expect((await teamFiles(repo)).filter(({ fault }) => fault)).toHaveLength(3);
});

test("asking for a broken team names its file and line, and no built-in team stands in", async () => {
  await expect(findTeam(repo, "night")).rejects.toThrow(/typo\.yaml:2: unknown key "agnets"/);
  await expect(findTeam(repo, "crew")).rejects.toThrow(/crew\.yaml:1:/);
  await expect(specialistsOf(repo, await findTeam(repo, "asks"))).rejects.toThrow(/auditor\.yaml:2:/);
});

test("a team whose name looks like a path is found by that name", async () => {
  expect((await findTeam(repo, "web/api")).name).toBe("web/api");
  await expect(findTeam(repo, "web/none.yaml")).rejects.toThrow("There is no file at");
});

test.each([
  ["examiner: oracle", /:1: "oracle" cannot be the examiner/],
  ["examiner: Tester\nrooms: { all: [builder, tester] }", /:2: the examiner could give its tests away/],
])("a team file with %j is refused at its line", async (keys, cause) => {
  write({ "own.yaml": `${keys}\n${team("own")}  tester: { mode: implement }\n  oracle: { mode: oracle }\n` });
  await expect(findTeam(repo, "own.yaml")).rejects.toThrow(cause);
});
