import { expect, test } from "vitest";
import { describeCovers, type Grant, type GrantCoverage } from "../core/model/grant";
import { newGrant } from "./remember";
import { isApproved, type PastAsk, savingsOf } from "./suggested-grants";

const pkg = (name: string): GrantCoverage => ({ kind: "package", name });
const under = (folder: string): GrantCoverage => ({ kind: "path", access: "write", folder });
const [zod, yaml] = [pkg("zod"), pkg("yaml")];

let clock = 0;
const tick = () => new Date(++clock * 1000).toISOString();

function approved(offer: GrantCoverage[] | null, { reason = "Pushes.", rule = "push", ...rest } = {}): PastAsk {
  const judgement = { offer, fingerprint: offer ? `${clock}` : "push", findings: [{ rule, reason }] };
  return { state: "allowed", decider: "owner", isPrivate: false, decidedAt: tick(), judgement, ...rest } as PastAsk;
}
const denied = (offer, more = {}) => approved(offer, { state: "denied", ...more });
const refused = (offer) => denied(offer, { decider: "unattended" });
const times = (count: number, offer, make = approved) => Array.from({ length: count }, () => make(offer));
const grant = (covers: GrantCoverage[], fields: Partial<Grant> = {}) =>
  newGrant({ repo: "/repo", runId: null, minutes: null }, { kind: "pattern", label: "", covers, ...fields });

/** Each suggestion with its approvals and its refusals. */
function suggested(asks: PastAsk[], grants: Grant[] = []) {
  return savingsOf(asks, grants, tick()).map(({ cover, asks }) => [
    cover ? describeCovers([cover]).split("`")[1] : "exact",
    asks.filter(isApproved).length,
    asks.filter((ask) => !isApproved(ask)).length,
  ]);
}

test("the most saved comes first, with approvals and unattended refusals counted apart", () => {
  const asks = [...times(2, [zod]), approved([yaml]), ...times(2, [yaml], refused), approved([pkg("once")])];
  expect(suggested(asks)).toEqual([
    ["yaml", 1, 2],
    ["zod", 2, 0],
  ]);
});

test("a call that wants two things counts only once a grant in force has one of them", () => {
  const asks = [...times(2, [zod]), ...times(3, [yaml, zod])];
  expect(suggested(asks)).toEqual([["zod", 2, 0]]);
  expect(suggested(asks, [grant([yaml])])).toEqual([["zod", 5, 0]]);
  expect(suggested(asks, [grant([zod])])).toEqual([["yaml", 3, 0]]);
});

test("a grant that has expired, or is for one run, covers nothing", () => {
  const lapsed = [grant([zod], { expiresAt: tick() }), grant([zod], { runId: "one" })];
  expect(suggested(times(2, [zod]), lapsed)).toEqual([["zod", 2, 0]]);
});

test("a folder takes in the calls of the folders inside it, which are then not offered", () => {
  const both = approved([under("/data/a"), under("/data")]);
  const asks = [...times(3, [under("/data/a")]), approved([under("/data")]), both, approved([under("/database")])];
  expect(suggested(asks)).toEqual([["/data", 5, 0]]);
  expect(suggested(asks, [grant([under("/data")])])).toEqual([]);
});

test("a wider folder is not offered for one ask, nor one that no call asked for", () => {
  const asks = [...times(3, [under("/data/a")]), ...times(2, [under("/data/b")]), approved([under("/data")])];
  expect(suggested(asks)).toEqual([
    ["/data/a", 3, 0],
    ["/data/b", 2, 0],
  ]);
});

test("a denial starts the count again, and refusals alone do not bring the suggestion back", () => {
  const asks = [...times(5, [zod]), denied([yaml, zod]), ...times(2, [zod], refused)];
  expect(suggested(asks)).toEqual([]);
  expect(suggested([...asks, approved([zod])])).toEqual([["zod", 1, 2]]);
});

test("a denial inside a folder withdraws that folder, and leaves the others inside it", () => {
  const asks = [...times(2, [under("/data")]), ...times(2, [under("/data/a")]), denied([under("/data/b")])];
  expect(suggested(asks)).toEqual([["/data/a", 2, 0]]);
});

test("what the owner has revoked is not offered again until they approve it again", () => {
  const asks = times(4, [under("/data/a")]);
  const revoked = [grant([under("/data")], { revokedAt: tick() })];
  expect(suggested(asks, revoked)).toEqual([]);
  expect(suggested([...asks, ...times(2, [under("/data/a")])], revoked)).toEqual([["/data/a", 2, 0]]);
});

test("an exact call needs two approvals for the same reasons, and no grant or later denial", () => {
  const asks = [approved(null, { reason: "Another script." }), approved(null), refused(null)];
  expect(suggested(asks)).toEqual([]);
  asks.push(approved(null));
  expect(suggested(asks)).toEqual([["exact", 2, 1]]);
  expect(suggested([...asks, denied(null)])).toEqual([]);
  expect(suggested(asks, [grant([], { kind: "exact", fingerprint: "push", reasons: ["Pushes."] })])).toEqual([]);
});

test("a call that was held for failing is not counted, since no grant answers that", () => {
  expect(suggested([1, 2].map(() => approved(null, { rule: "repeated-failure" })))).toEqual([]);
});

test("a private run adds to no count, but its denials hold", () => {
  expect(suggested([approved([zod]), approved([zod], { isPrivate: true })])).toEqual([]);
  expect(suggested([...times(2, [zod]), denied([zod], { isPrivate: true })])).toEqual([]);
});
