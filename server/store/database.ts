// The database's two connections, Prisma's and a direct one. Writes take turns, so neither waits on the other's lock.

import { Mutex } from "async-mutex";
import type Database from "better-sqlite3";
import type { PrismaClient } from "./generated/client";
import { FORMAT, migrate, openDatabase } from "./migrate";

export type DamagedRow = {
  table: "Run" | "Item" | "Call" | "Grant" | "Batch" | "Entry" | "Schedule" | "Briefing" | "Order" | "Settings";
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
    /** Empties the write-ahead log, which still holds what has been overwritten. */
    scrub(): Promise<void>;
    close(): Promise<void>;
  };

/** `upgrade` reshapes what an older format stored, in the transaction that migrates the tables. */
export async function openStore(file: string, upgrade: (tables: Tables) => void = () => {}): Promise<Store> {
  const direct = openDatabase(file);
  // SQLite's own comparisons ignore the case of ASCII letters only.
  direct.function("has_words", (text, words) =>
    Number(
      `${words}`
        .toLowerCase()
        .split(/\s+/)
        .every((word) => `${text}`.toLowerCase().includes(word)),
    ),
  );
  const statements = new Map<string, Database.Statement>();
  function sql<Row>(text: string): Database.Statement<unknown[], Row> {
    const statement = statements.get(text) ?? direct.prepare(text);
    statements.set(text, statement);
    return statement as Database.Statement<unknown[], Row>;
  }
  const tables: Tables = { sql, damaged: new Map() };
  migrate(direct, FORMAT, () => upgrade(tables));
  const turn = new Mutex();
  let prisma: PrismaClient | undefined;
  async function withPrisma<Result>(query: (db: PrismaClient) => Promise<Result>): Promise<Result> {
    prisma ??= await (await import("./prisma")).connect(file);
    return query(prisma);
  }
  return Object.assign(
    <Result>(query: (db: PrismaClient) => Promise<Result>) => turn.runExclusive(() => withPrisma(query)),
    {
      ...tables,
      transact: <Result>(work: () => Result, isSynced: boolean) =>
        turn.runExclusive(() => {
          direct.exec(`PRAGMA synchronous = ${isSynced ? "FULL" : "NORMAL"}`);
          return direct.transaction(work).immediate();
        }),
      close: () =>
        turn.runExclusive(async () => {
          await prisma?.$disconnect();
          direct.close();
        }),
      scrub: () => turn.runExclusive(() => void direct.pragma("wal_checkpoint(TRUNCATE)")),
    },
  );
}
