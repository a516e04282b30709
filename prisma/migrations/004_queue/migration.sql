CREATE TABLE "Entry" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "waiting" BOOLEAN NOT NULL,
    "place" INTEGER NOT NULL,
    "issue" TEXT,
    "batch" TEXT,
    "schedule" TEXT,
    "run" TEXT,
    "data" TEXT NOT NULL
);

CREATE TABLE "Schedule" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "data" TEXT NOT NULL
);

CREATE TABLE "Spending" (
    "day" TEXT NOT NULL PRIMARY KEY,
    "cost" REAL NOT NULL
);

ALTER TABLE "Run" ADD COLUMN "issue" TEXT;
ALTER TABLE "Run" ADD COLUMN "settledAt" TEXT;
UPDATE "Run" SET "settledAt" = coalesce("data" ->> '$.landed.at', "data" ->> 'endedAt') WHERE json_valid("data");
ALTER TABLE "Run" ADD COLUMN "neededAt" TEXT;
UPDATE "Run" SET "neededAt" = "settledAt" WHERE "state" = 'waiting';
ALTER TABLE "Run" ADD COLUMN "onForge" BOOLEAN NOT NULL DEFAULT false;
UPDATE "Run" SET "onForge" = true WHERE NOT "archived" AND CASE WHEN json_valid("data")
  THEN "data" ->> 'publishing' IS NOT NULL AND "data" ->> 'landed' IS NULL
    AND ("data" ->> '$.publishing.due' OR "data" ->> '$.pullRequest.state' = 'open') END;
ALTER TABLE "Run" ADD COLUMN "disk" TEXT;

CREATE INDEX "Entry_waiting_place_idx" ON "Entry"("waiting", "place");
CREATE INDEX "Entry_issue_idx" ON "Entry"("issue");
CREATE INDEX "Run_issue_idx" ON "Run"("issue");
CREATE INDEX "Run_onForge_idx" ON "Run"("onForge");
DROP INDEX "Run_state_idx";
CREATE INDEX "Run_state_settledAt_idx" ON "Run"("state", "settledAt");
CREATE INDEX "Run_state_neededAt_idx" ON "Run"("state", "neededAt");
