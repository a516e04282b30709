// The database's two connections, Prisma's and a direct one. Writes take turns, so neither waits on the other's lock.

import { setFlagsFromString } from "node:v8";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { Mutex } from "async-mutex";
import type Database from "better-sqlite3";
import { PrismaClient } from "./generated/client";
import { FORMAT, migrate, openDatabase } from "./migrate";

export type DamagedRow = {
  table: "Run" | "Item" | "Call" | "Grant" | "Batch" | "Briefing" | "Order" | "Settings";
  id: string;
  runId?: string;
  cause: string;
};

/** The direct connection. `sql` is quick and does not wait: through Prisma, statements took most of a decision's time. */
export type Tables = {
  sql<Row = unknown>(text: string): Database.Statement<unknown[], Row>;
  /** The rows that could not be read since it was opened. */
  damaged: Map<string, DamagedRow>;
};

export type Store = (<Result>(query: (db: PrismaClient) => Promise<Result>) => Promise<Result>) &
  Tables & {
    /** Without `isSynced` it outlives any process, but perhaps not a power cut. */
    transact<Result>(work: () => Result, isSynced: boolean): Promise<Result>;
    close(): Promise<void>;
  };

/** `upgrade` reshapes what an older format stored, in the transaction that migrates the tables. */
export async function openStore(file: string, upgrade: (tables: Tables) => void = () => {}): Promise<Store> {
  const direct = openDatabase(file);
  const statements = new Map<string, Database.Statement>();
  function sql<Row>(text: string): Database.Statement<unknown[], Row> {
    const statement = statements.get(text) ?? direct.prepare(text);
    statements.set(text, statement);
    return statement as Database.Statement<unknown[], Row>;
  }
  const tables: Tables = { sql, damaged: new Map() };
  migrate(direct, FORMAT, () => upgrade(tables));
  // Optimising Prisma's WebAssembly takes a second of processor time, and these queries never earn it back.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  const db = new PrismaClient({
    adapter: new PrismaBetterSqlite3({ url: `file:${file}` }),
  });
  await db.$queryRaw`PRAGMA synchronous = FULL`;
  await db.$queryRaw`PRAGMA secure_delete = ON`;
  const turn = new Mutex();
  return Object.assign(<Result>(query: (db: PrismaClient) => Promise<Result>) => turn.runExclusive(() => query(db)), {
    ...tables,
    transact: <Result>(work: () => Result, isSynced: boolean) =>
      turn.runExclusive(() => {
        direct.exec(`PRAGMA synchronous = ${isSynced ? "FULL" : "NORMAL"}`);
        return direct.transaction(work).immediate();
      }),
    close: () => turn.runExclusive(() => db.$disconnect().then(() => void direct.close())),
  });
}

/** Empties the write-ahead log, which still holds what has been overwritten. */
export async function scrub(store: Store): Promise<void> {
  await store((db) => db.$queryRaw`PRAGMA wal_checkpoint(TRUNCATE)`);
}
