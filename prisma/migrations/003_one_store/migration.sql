-- Every run starts as 'old'. server/store/format-3.ts reshapes it and fills its columns, in this same transaction.
CREATE TABLE "new_Run" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "state" TEXT NOT NULL DEFAULT 'old',
    "repo" TEXT,
    "folder" TEXT,
    "factory" TEXT,
    "batch" TEXT,
    "startedAt" TEXT,
    "archived" BOOLEAN NOT NULL DEFAULT false,
    "listing" TEXT,
    "needs" TEXT,
    "data" TEXT NOT NULL
);
INSERT INTO "new_Run" ("id", "data") SELECT "id", "data" FROM "Run";
DROP TABLE "Run";
ALTER TABLE "new_Run" RENAME TO "Run";

ALTER TABLE "Event" ADD COLUMN "subject" TEXT;

CREATE TABLE "Batch" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "at" TEXT NOT NULL,
    "pending" BOOLEAN NOT NULL,
    "data" TEXT NOT NULL
);

CREATE TABLE "Briefing" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "data" TEXT NOT NULL
);

CREATE TABLE "Order" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "data" TEXT NOT NULL
);

CREATE TABLE "Settings" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "data" TEXT NOT NULL
);

CREATE INDEX "Run_state_idx" ON "Run"("state");
CREATE INDEX "Run_startedAt_state_archived_idx" ON "Run"("startedAt", "state", "archived");
CREATE INDEX "Run_repo_startedAt_idx" ON "Run"("repo", "startedAt");
CREATE INDEX "Run_batch_idx" ON "Run"("batch");
CREATE INDEX "Batch_pending_idx" ON "Batch"("pending");
