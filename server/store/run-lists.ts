// Lists of runs, read from the columns of their rows, so that listing a run does not load it.
import type { Paging } from "../core/api/inputs";
import { NetworkSetting } from "../core/model/rules";
import type { Tables } from "./database";

/** `prefix` is the start of an id, and `neededSince` a time after which the latest need of an ended run arose. */
export type RunFilter = {
  [Column in "id" | "repo" | "folder" | "factory" | "batch" | "prefix" | "neededSince" | "q" | "status"]?:
    | string
    | undefined;
} & { archived?: boolean | undefined; ids?: string[] | undefined };

/** `listing` and `needs` are JSON. They are up to date only for a run that is not active. */
export type ListRow = { id: string; listing: string; needs: string };

const CONDITIONS: Record<keyof RunFilter, string> = {
  id: "id = @id",
  repo: "repo = @repo",
  folder: "folder = @folder",
  factory: "factory = @factory",
  batch: "batch = @batch",
  archived: "archived = @archived",
  q: `has_words(id || ' ' || iif(json_valid(data), data ->> 'goal', ''), @q)`,
  status: `iif(@status = 'waiting', state, iif(json_valid(listing), listing ->> '$.summary.status', 'running')) = @status`,
  neededSince: "neededAt >= @neededSince",
  prefix: "id >= @prefix AND id < @prefix || char(0x10FFFF)",
  ids: "id IN (SELECT value FROM json_each(@ids))",
};

function matching(filter: RunFilter): { where: string; values: object } {
  const given = (Object.keys(CONDITIONS) as (keyof RunFilter)[]).filter((key) => filter[key] !== undefined);
  return {
    where: ["state NOT IN ('old', 'damaged')", ...given.map((key) => CONDITIONS[key])].join(" AND "),
    values: { ...filter, archived: Number(filter.archived), ids: JSON.stringify(filter.ids) },
  };
}

/** Newest first. */
export function runRows({ sql }: Tables, filter: RunFilter, { limit = -1, offset = 0 }: Paging): ListRow[] {
  const { where, values } = matching(filter);
  const query = `SELECT id, listing, needs FROM "Run" WHERE ${where} ORDER BY startedAt DESC LIMIT @limit OFFSET @offset`;
  return sql<ListRow>(query).all({ ...values, limit, offset });
}

export function countRuns({ sql }: Tables, filter: RunFilter): number {
  const { where, values } = matching(filter);
  return sql<{ count: number }>(`SELECT count(*) AS count FROM "Run" WHERE ${where}`).get(values)?.count ?? 0;
}

export function reposWithRuns({ sql }: Tables): string[] {
  return sql<{ repo: string }>('SELECT DISTINCT repo FROM "Run" WHERE repo IS NOT NULL ORDER BY repo')
    .all()
    .map(({ repo }) => repo);
}

/** The runs that are over, and still need the owner. The one whose need is the latest comes first. */
export function waitingRows({ sql }: Tables, filter: RunFilter, { limit = -1, offset = 0 }: Paging): ListRow[] {
  const { where, values } = matching(filter);
  const query = `SELECT id, listing, needs FROM "Run" WHERE state = 'waiting' AND ${where}
    ORDER BY neededAt DESC LIMIT @limit OFFSET @offset`;
  return sql<ListRow>(query).all({ ...values, limit, offset });
}

export function countWaiting({ sql }: Tables, filter: RunFilter): number {
  const { where, values } = matching(filter);
  const query = `SELECT count(*) AS count FROM "Run" WHERE state = 'waiting' AND ${where}`;
  return sql<{ count: number }>(query).get(values)?.count ?? 0;
}

/** The runs that need nothing, and have ended, landed or been pushed since then: how many, and the latest. */
export function settledSince({ sql }: Tables, since: string, limit: number): { count: number; ids: string[] } {
  const from = `FROM "Run" WHERE state = 'done' AND settledAt >= ?`;
  const rows = sql<{ id: string }>(`SELECT id ${from} ORDER BY settledAt DESC LIMIT ?`).all(since, limit);
  const count = sql<{ count: number }>(`SELECT count(*) AS count ${from}`).get(since)?.count ?? 0;
  return { count, ids: rows.map(({ id }) => id) };
}

/** Reading a run's JSON is slow, and an older choice would be a surprise. */
const RUNS_REMEMBERED = 50;

/** The network setting that the owner last chose at a launch in this repository. */
export function lastNetworkChoice({ sql }: Tables, repo: string): NetworkSetting | null {
  const row = sql<{ network: string }>(
    `SELECT CASE WHEN json_valid(data) THEN data -> '$.definition.choices.network' END AS network
     FROM (SELECT data, startedAt FROM "Run" WHERE repo = ? ORDER BY startedAt DESC LIMIT ${RUNS_REMEMBERED})
     WHERE network IS NOT NULL ORDER BY startedAt DESC LIMIT 1`,
  ).get(repo);
  return (row && NetworkSetting.safeParse(JSON.parse(row.network)).data) ?? null;
}
