// The connection. With this adapter a query joins whatever transaction is open, so all take turns.
import { setFlagsFromString } from "node:v8";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { Mutex } from "async-mutex";
import { PrismaClient } from "./generated/client";
import { migrate } from "./migrate";

export type Store = <Result>(query: (db: PrismaClient) => Promise<Result>) => Promise<Result>;

export async function openStore(file: string): Promise<Store> {
  migrate(file);
  // Optimising Prisma's WebAssembly takes a second of processor time, and these queries never earn it back.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  const db = new PrismaClient({
    adapter: new PrismaBetterSqlite3({ url: `file:${file}` }),
    // A laptop may go to sleep in the middle of a transaction.
    transactionOptions: { timeout: 2 ** 30, maxWait: 2 ** 30 },
  });
  await db.$queryRaw`PRAGMA synchronous = FULL`;
  await db.$queryRaw`PRAGMA secure_delete = ON`;
  const turn = new Mutex();
  return (query) => turn.runExclusive(() => query(db));
}

export function closeStore(store: Store): Promise<void> {
  return store((db) => db.$disconnect());
}

/** Empties the write-ahead log, which still holds what has been overwritten. */
export async function scrub(store: Store): Promise<void> {
  await store((db) => db.$queryRaw`PRAGMA wal_checkpoint(TRUNCATE)`);
}
