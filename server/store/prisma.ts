// Prisma's connection. It is loaded on first use, since that takes a third of a second and a run does not need it.
import { setFlagsFromString } from "node:v8";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { PrismaClient } from "./generated/client";

export async function connect(file: string): Promise<PrismaClient> {
  // Optimising Prisma's WebAssembly takes a second of processor time, and these queries never earn it back.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  const db = new PrismaClient({ adapter: new PrismaBetterSqlite3({ url: `file:${file}` }) });
  await db.$queryRaw`PRAGMA synchronous = FULL`;
  await db.$queryRaw`PRAGMA secure_delete = ON`;
  return db;
}
